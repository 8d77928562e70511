#include "ref/placement/choose.h"

#include "ref/mask.h"
#include "ref/placement/ctest.h"
#include "ref/placement/scope.h"
#include "ref/policy.h"

#define UNLIMITED UINT32_MAX

static uint32_t or_zero(int32_t number)
{
    return number == DC_NONE ? 0 : (uint32_t)number;
}

typedef enum {
    RUNNING,
    RUNNING_AND_ENDED,
    RUNNING_AND_FOREIGN
} counted_claims;

/* The best GPU that has fewer than `capacity` claims, or DC_NONE. */
static int32_t best_with_room(const dc_choice *choice, counted_claims counted, uint32_t capacity)
{
    dc_candidate candidates[DC_NODE_GPUS_MAX];
    for (uint32_t i = 0; i < choice->count; i++) {
        const dc_choice_gpu *gpu = &choice->gpus[i];
        candidates[i].distance = choice->policy == DC_POLICY_NEAREST ? gpu->distance : DC_ELSEWHERE;
        candidates[i].load = gpu->running + (counted == RUNNING_AND_ENDED ? gpu->ended : 0) +
                             (counted == RUNNING_AND_FOREIGN ? gpu->foreign : 0);
    }
    uint32_t ordinal;
    dc_status status = dc_policy_nearest(or_zero(choice->ranks.local_rank), candidates,
                                         choice->count, capacity, &ordinal);
    return status == DC_OK ? (int32_t)ordinal : DC_NONE;
}

/* A short rank must not hand its GPU on to the next, but it is no reason to refuse one. */
static int32_t best_in_launch(const dc_choice *choice, uint32_t capacity)
{
    int32_t ordinal = best_with_room(choice, RUNNING_AND_ENDED, capacity);
    return ordinal != DC_NONE ? ordinal : best_with_room(choice, RUNNING, capacity);
}

/* The best of the least claimed. Nothing says how many others will come, so none is refused. */
static int32_t least_claimed(const dc_choice *choice, counted_claims counted)
{
    int32_t ordinal = DC_NONE;
    for (uint32_t capacity = 1; ordinal == DC_NONE; capacity++)
        ordinal = best_with_room(choice, counted, capacity);
    return ordinal;
}

/* Among GPUs that all the node's ranks see. */
static int32_t deal_out(const dc_choice *choice, bool may_share)
{
    uint32_t rank = or_zero(choice->ranks.local_rank), size = or_zero(choice->ranks.local_size);
    uint32_t ordinal;
    if (dc_policy_guard(rank, size, choice->count, may_share, &ordinal) != DC_OK)
        return DC_NONE;
    if (choice->policy == DC_POLICY_GUARD)
        return (int32_t)ordinal;
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): the guard policy has refused a count of 0 */
    uint32_t even_share = size > rank ? (size - 1) / choice->count + 1 : UNLIMITED;
    return best_in_launch(choice, may_share ? even_share : 1);
}

static int32_t choose_by_rank(const dc_choice *choice, const dc_process *process, bool may_share)
{
    if (choice->is_alone)
        return least_claimed(choice, RUNNING_AND_FOREIGN);
    if (choice->compares_later)
        return deal_out(choice, true);
    dc_scope scope = dc_scope_of(process, choice->count, choice->masks_differ);
    if (scope == DC_SCOPE_BOUND)
        return least_claimed(choice, RUNNING);
    if (scope == DC_SCOPE_OWN_MASK && !may_share)
        return best_in_launch(choice, 1);
    return deal_out(choice, may_share);
}

static bool is_any_claimed(const dc_choice *choice)
{
    for (uint32_t i = 0; i < choice->count; i++)
        if (choice->gpus[i].running || choice->gpus[i].foreign)
            return true;
    return false;
}

static int32_t choose_and_explain(const dc_choice *choice, const dc_process *process,
                                  bool may_share, dc_reasons *reasons)
{
    const dc_ranks *ranks = &choice->ranks;
    const char *binding = dc_launcher_gpu_binding(process);
    if (binding)
        dc_reason_add(reasons, DC_WHY_OWN_GPUS, binding, 0);
    int32_t ordinal = choose_by_rank(choice, process, may_share);
    if (choice->is_alone && is_any_claimed(choice)) {
        dc_reason_add(reasons, DC_WHY_NO_CLAIM, NULL, ordinal);
    } else {
        dc_reason_add(reasons, ranks->source ? DC_WHY_LOCAL_RANK : DC_WHY_NO_RANK, ranks->source,
                      ranks->local_rank);
        if (ordinal == DC_NONE) {
            dc_reason_add(reasons, DC_WHY_CROWDED, NULL, (int32_t)choice->count);
            return DC_NONE;
        }
        dc_reason_add(reasons, choice->policy == DC_POLICY_GUARD ? DC_WHY_GUARD : DC_WHY_NEAREST,
                      NULL, ordinal);
    }
    /* With one GPU in sight there was no choice, and its claim may be that of an outer `bind`. */
    const dc_choice_gpu *gpu = &choice->gpus[ordinal];
    bool is_shared = gpu->foreign || ((gpu->running || gpu->same_rank) && !choice->compares_later);
    if (!may_share && choice->count > 1 && is_shared)
        dc_reason_add(reasons, DC_WHY_SHARED, NULL, ordinal);
    return ordinal;
}

/* CTest has decided which tests may share a GPU, so claims do not count. */
static int32_t follow_ctest(const dc_choice *choice, const dc_process *process, uint32_t slots,
                            bool may_share, dc_reasons *reasons)
{
    uint32_t index;
    if (dc_policy_guard(or_zero(choice->ranks.local_rank), or_zero(choice->ranks.local_size), slots,
                        may_share || choice->compares_later, &index) != DC_OK) {
        dc_reason_add(reasons, DC_WHY_CROWDED, NULL, (int32_t)slots);
        return DC_NONE;
    }
    dc_ctest_gpu gpu = dc_ctest_gpu_at(process, index);
    if ((uint32_t)gpu.ordinal >= choice->count) {
        dc_reason_add(reasons, DC_WHY_NO_SUCH_ID, gpu.entry, (int32_t)choice->count);
        return DC_NONE;
    }
    dc_reason_add(reasons, DC_WHY_CTEST, gpu.entry, gpu.ordinal);
    return gpu.ordinal;
}

int32_t dc_choose_ordinal(const dc_choice *choice, const dc_process *process, dc_reasons *reasons)
{
    bool may_share;
    const char *permission = dc_process_find(process, "GPU_NOCONSTRAIN");
    if (dc_policy_may_share(dc_process_value(permission), &may_share) != DC_OK) {
        dc_reason_add(reasons, DC_WHY_UNREADABLE, permission, 0);
        return DC_NONE;
    }
    may_share |= choice->oversubscribe;
    uint32_t slots = dc_ctest_gpu_count(process);
    /* A mask that leaves just so many has had the last word: `bind` or a wrapper has followed
     * CTest. */
    bool is_settled = (choice->count == 1 || choice->count == slots) && dc_scope_is_masked(process);
    if (slots > 0 && !is_settled)
        return follow_ctest(choice, process, slots, may_share, reasons);
    return choose_and_explain(choice, process, may_share, reasons);
}

/* An MPI that finds no launcher of its own kind starts alone (open-mpi/ompi, issue 13523). */
dc_singleton dc_choose_as_singleton(const dc_process *process, uint32_t visible, bool masks_differ,
                                    bool may_share)
{
    dc_ranks ranks = dc_launcher_ranks(process);
    if (ranks.world_size <= 1 && ranks.local_size <= 1 && ranks.local_rank <= 0)
        return DC_SINGLETON_ALONE;
    bool is_harmless = may_share || visible == 0 || ranks.launcher->is_without_mpi ||
                       dc_scope_of(process, visible, masks_differ) != DC_SCOPE_NODE;
    return is_harmless ? DC_SINGLETON_FARMED : DC_SINGLETON_MISMATCH;
}
