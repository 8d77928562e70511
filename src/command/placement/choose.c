#include "src/command/placement/choose.h"

#include <string.h>

const char *const dc_policy_names[] = {"guard", "nearest", "kokkos"};
const char *const dc_vendor_names[] = {"cuda", "hip", "level-zero"};

static bool is_launched_by(const dc_ranks *ranks, const char *name)
{
    return ranks->launcher && !strcmp(ranks->launcher->name, name);
}

const char *dc_per_task_binding(const dc_process *process)
{
    dc_ranks ranks = dc_launcher_ranks(process);
    if (!is_launched_by(&ranks, "slurm"))
        return NULL;
    const char *binding = dc_process_find(process, "SLURM_GPU_BIND");
    if (!binding)
        binding = dc_process_find(process, "SLURM_TRES_BIND");
    if (binding && strstr(binding, "none"))
        return NULL;
    if (binding && strstr(binding, "per_task"))
        return binding;
    return dc_process_find(process, "SLURM_GPUS_PER_TASK");
}

/* Wrappers and these launchers set masks rank by rank, so a mask of one GPU need not be the whole
 * node's. */
static bool may_be_own_mask(const dc_chooser *chooser, const dc_placement *placement)
{
    const dc_ranks *ranks = &placement->ranks;
    bool masked = false;
    for (size_t i = 0; i < placement->reasons.count; i++)
        masked |= placement->reasons.list[i].why == DC_WHY_MASK;
    return masked && placement->candidates == 1 &&
           (chooser->masks_differ || is_launched_by(ranks, "slurm") ||
            is_launched_by(ranks, "flux") || is_launched_by(ranks, "jsrun"));
}

/* The first GPU, in order of preference, on which a seat can be had. */
static dc_status take_seat(dc_chooser *chooser, const dc_visible *visible, const dc_cpus *cpus,
                           uint32_t local_rank, uint32_t capacity, uint32_t *ordinal)
{
    dc_candidate candidates[DC_NODE_GPUS_MAX];
    uint32_t *loads[DC_NODE_GPUS_MAX];
    for (uint32_t i = 0; i < visible->count; i++) {
        const dc_visible_gpu *gpu = &visible->gpus[i];
        bool located = cpus && gpu->gpu != DC_NONE;
        bool whole = gpu->gpu != DC_NONE && gpu->tile == DC_NONE;
        loads[i] = &chooser->loads[whole ? (uint32_t)gpu->gpu : i];
        if (!whole && visible->count == 1)
            *loads[i] = 0; /* it cannot be told here from another rank's */
        candidates[i] = (dc_candidate){
            located ? dc_cpus_distance(cpus, &chooser->node->gpus[gpu->gpu].around) : DC_ELSEWHERE,
            *loads[i]};
    }
    dc_status status;
    while ((status = dc_policy_nearest(local_rank, candidates, visible->count, capacity,
                                       ordinal)) == DC_OK) {
        uint32_t seat = candidates[*ordinal].load++;
        *loads[*ordinal] = seat + 1;
        if (!chooser->claim || chooser->claim(chooser->node, &visible->gpus[*ordinal], seat))
            break;
    }
    return status;
}

static dc_status choose_ordinal(dc_chooser *chooser, const dc_placement *placement,
                                const dc_visible *visible, const dc_cpus *cpus, bool may_share,
                                uint32_t *ordinal)
{
    uint32_t rank =
        placement->ranks.local_rank == DC_NONE ? 0 : (uint32_t)placement->ranks.local_rank;
    uint32_t size =
        placement->ranks.local_size == DC_NONE ? 0 : (uint32_t)placement->ranks.local_size;
    if (!may_share && may_be_own_mask(chooser, placement))
        return take_seat(chooser, visible, cpus, rank, 1, ordinal);
    dc_status status = dc_policy_guard(rank, size, visible->count, may_share, ordinal);
    if (status != DC_OK || chooser->policy == DC_POLICY_GUARD)
        return status;
    uint32_t even_share = size > rank ? (size - 1) / visible->count + 1 : UINT32_MAX;
    return take_seat(chooser, visible, cpus, rank, may_share ? even_share : 1, ordinal);
}

static dc_placement choose_by_policy(dc_chooser *chooser, const dc_process *process,
                                     const dc_cpus *cpus)
{
    dc_placement placement = dc_place_begin(chooser->release, process);
    dc_reasons *reasons = &placement.reasons;
    dc_visible visible;
    dc_mask_apply(process, &chooser->node->summary, &visible);
    *reasons = visible.reasons;
    placement.candidates = (int32_t)visible.count;
    placement.by_policy = true;

    bool may_share = false;
    const char *permission = dc_process_find(process, "GPU_NOCONSTRAIN");
    if (dc_policy_may_share(dc_process_value(permission), &may_share) != DC_OK)
        dc_reason_add(reasons, DC_WHY_UNREADABLE, permission, 0);
    if (reasons->outcome == DC_STOPS || visible.count == 0)
        return placement;

    /* Where Slurm has given each task its GPUs, the count of those says nothing about the node. */
    const char *binding = dc_per_task_binding(process);
    if (binding)
        dc_reason_add(reasons, DC_WHY_OWN_GPUS, binding, 0);
    may_share |= binding || chooser->oversubscribe;
    const dc_ranks *ranks = &placement.ranks;
    dc_reason_add(reasons, ranks->source ? DC_WHY_LOCAL_RANK : DC_WHY_NO_RANK, ranks->source,
                  ranks->local_rank);
    uint32_t ordinal;
    if (choose_ordinal(chooser, &placement, &visible, cpus, may_share, &ordinal) != DC_OK) {
        dc_reason_add(reasons, DC_WHY_CROWDED, NULL, placement.candidates);
        return placement;
    }
    dc_reason_add(reasons, chooser->policy == DC_POLICY_GUARD ? DC_WHY_GUARD : DC_WHY_NEAREST, NULL,
                  (int32_t)ordinal);
    placement.on = visible.gpus[ordinal];
    if (reasons->outcome == DC_DECIDED)
        placement.ordinal = (int32_t)ordinal;
    return placement;
}

dc_placement dc_choose(dc_chooser *chooser, const dc_process *process, const dc_cpus *cpus)
{
    if (chooser->policy == DC_POLICY_KOKKOS)
        return dc_place_predicted(chooser->release, process, &chooser->node->summary);
    return choose_by_policy(chooser, process, cpus);
}
