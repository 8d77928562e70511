#include "src/inprocess/guard/attempt.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "ref/policy.h"
#include "src/base/system/claims.h"
#include "src/base/system/launched.h"
#include "src/base/text/escape.h"
#include "src/inprocess/runtime/runtime.h"

void dc_attempt_refuse(dc_attempt *attempt, dc_guard_status status, const char *format, ...)
{
    dc_refusal *refusal = &attempt->refusal;
    if (refusal->status != DC_GUARD_OK)
        return;
    refusal->status = status;
    DC_APPEND_TO(refusal->message, "rank %d on %s: ", attempt->guard.world_rank, attempt->host);
    va_list arguments;
    va_start(arguments, format);
    dc_append_list(refusal->message, sizeof refusal->message, format, arguments);
    va_end(arguments);
}

static void read_settings(dc_attempt *attempt)
{
    const char *setting = getenv("GPU_NOCONSTRAIN");
    if (dc_policy_may_share(setting, &attempt->may_share) != DC_OK)
        dc_attempt_refuse(attempt, DC_GUARD_BAD_SETTING,
                          "GPU_NOCONSTRAIN must be an integer, such as 1 or 0, not '%s'.",
                          dc_shown(setting).text);
    if (attempt->flags & DC_GUARD_SHARE)
        attempt->may_share = true;
}

void dc_attempt_look(dc_attempt *attempt)
{
    gethostname(attempt->host, sizeof attempt->host - 1);
    read_settings(attempt);
    dc_gpus_list(DC_GPUS_LOAD, &attempt->gpus);
    attempt->guard.device_count = (int)attempt->gpus.count;
    attempt->guard.ordinal = -1;
    if (attempt->gpus.count == 0 && attempt->flags & DC_GUARD_NEED_GPU)
        dc_attempt_refuse(attempt, DC_GUARD_NO_GPU, "it needs a GPU and sees none (%s).",
                          attempt->gpus.why_none);
}

static dc_gpu_identity identify(const dc_gpus *gpus, uint32_t ordinal)
{
    const dc_gpu *gpu = &gpus->gpus[ordinal];
    dc_process process = dc_launched_process();
    dc_gpu_identity identity = {gpu->uuid, gpu->pci, DC_NONE, gpu->is_partition};
    if (gpus->runtime && dc_gpu_needs_number(&identity))
        identity.number = dc_gpu_number(&process, gpus->runtime->vendor, ordinal);
    return identity;
}

/* DC_NO_GPU_KEY for a GPU that cannot be told from another. */
static uint64_t key_of(const dc_gpus *gpus, uint32_t ordinal)
{
    dc_gpu_identity identity = identify(gpus, ordinal);
    return dc_gpu_same(&identity, &identity) == DC_SAME_GPU ? dc_claims_key(&identity)
                                                            : DC_NO_GPU_KEY;
}

static void refuse_for(dc_attempt *attempt, const dc_ranks *ranks, const dc_reason *reason)
{
    bool knows_size = ranks->local_size != DC_NONE;
    if (reason->why == DC_WHY_CROWDED)
        dc_attempt_refuse(attempt, DC_GUARD_TOO_MANY_RANKS,
                          "the node has %s%d ranks and %d GPU%s. " DC_SHARING_REMEDY,
                          knows_size ? "" : "at least ",
                          knows_size ? ranks->local_size : ranks->local_rank + 1, reason->number,
                          reason->number == 1 ? "" : "s");
    else
        dc_attempt_refuse(attempt, DC_GUARD_BAD_SETTING, "%s names none of its %d GPUs.",
                          dc_shown(reason->setting).text, reason->number);
}

void dc_attempt_choose(dc_attempt *attempt, const dc_ranks *ranks, bool is_alone,
                       bool compares_later)
{
    const dc_gpus *listed = &attempt->gpus;
    if (listed->count == 0 || attempt->refusal.status != DC_GUARD_OK)
        return;
    dc_process process = dc_launched_process();
    dc_choice_gpu gpus[DC_GPUS_MAX] = {0};
    const dc_choice choice = {.policy = DC_POLICY_GUARD,
                              .ranks = *ranks,
                              .is_alone = is_alone,
                              .oversubscribe = attempt->may_share,
                              .masks_differ = dc_launched_with_other_masks(&process),
                              .compares_later = compares_later,
                              .gpus = gpus,
                              .count = listed->count};
    dc_claims *claims = dc_claims_open(&process, ranks, is_alone);
    attempt->claims_error = claims || (compares_later && !is_alone) ? 0 : errno;
    for (uint32_t i = 0; i < listed->count; i++)
        dc_claims_count(claims, key_of(listed, i), &gpus[i]);
    dc_reasons reasons = {0};
    int32_t ordinal = dc_choose_ordinal(&choice, &process, &reasons);
    dc_claims_close(claims, ordinal == DC_NONE ? DC_NO_GPU_KEY : key_of(listed, (uint32_t)ordinal));

    const dc_reason *last = &reasons.list[reasons.count - 1];
    if (ordinal == DC_NONE) {
        refuse_for(attempt, ranks, last);
        return;
    }
    dc_guard *guard = &attempt->guard;
    attempt->has_claim = claims;
    attempt->shares_claim = last->why == DC_WHY_SHARED;
    guard->ordinal = ordinal;
    guard->sharers = compares_later ? 0 : (int)gpus[ordinal].running;
    memcpy(guard->uuid, listed->gpus[ordinal].uuid, sizeof guard->uuid);
    memcpy(guard->pci, listed->gpus[ordinal].pci, sizeof guard->pci);
}

void dc_attempt_unclaim(void)
{
    dc_process process = dc_launched_process();
    dc_ranks ranks = dc_launcher_ranks(&process);
    dc_claims_close(dc_claims_open(&process, &ranks, true), DC_NO_GPU_KEY);
}

dc_rank_choice dc_attempt_describe(const dc_attempt *attempt)
{
    const dc_guard *guard = &attempt->guard;
    dc_rank_choice choice;
    memset(&choice, 0, sizeof choice);
    choice.world_rank = guard->world_rank;
    choice.has_gpu = guard->ordinal >= 0;
    if (choice.has_gpu) {
        dc_gpu_identity identity = identify(&attempt->gpus, (uint32_t)guard->ordinal);
        choice.number = identity.number;
        choice.is_partition = identity.is_partition;
    }
    memcpy(choice.uuid, guard->uuid, sizeof choice.uuid);
    memcpy(choice.pci, guard->pci, sizeof choice.pci);
    return choice;
}

void dc_attempt_select(dc_attempt *attempt)
{
    const dc_guard *guard = &attempt->guard;
    if (guard->ordinal >= 0 && !dc_gpus_select(&attempt->gpus, (uint32_t)guard->ordinal))
        dc_attempt_refuse(attempt, DC_GUARD_FAILED,
                          "device %d, %s (%s), cannot be selected. Another process may hold it "
                          "exclusively, or have filled its memory.",
                          guard->ordinal, guard->uuid, guard->pci);
}
