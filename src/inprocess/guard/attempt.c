#include "src/inprocess/guard/attempt.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "ref/mask.h"
#include "ref/policy.h"
#include "src/base/text/escape.h"

#define REMEDY "Start fewer ranks there, or set GPU_NOCONSTRAIN=1 to allow it."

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

void dc_attempt_choose(dc_attempt *attempt)
{
    dc_guard *guard = &attempt->guard;
    gethostname(attempt->host, sizeof attempt->host - 1);
    read_settings(attempt);
    dc_gpus_list(DC_GPUS_LOAD, &attempt->gpus);
    guard->device_count = (int)attempt->gpus.count;
    guard->ordinal = -1;

    /* Whether ranks share is judged later: each may be looking at other GPUs. */
    uint32_t ordinal;
    if (dc_policy_guard((uint32_t)guard->local_rank, 0, attempt->gpus.count, true, &ordinal) ==
        DC_OK) {
        guard->ordinal = (int)ordinal;
        memcpy(guard->uuid, attempt->gpus.gpus[ordinal].uuid, sizeof guard->uuid);
        memcpy(guard->pci, attempt->gpus.gpus[ordinal].pci, sizeof guard->pci);
    } else if (attempt->flags & DC_GUARD_NEED_GPU) {
        dc_attempt_refuse(attempt, DC_GUARD_NO_GPU, "it needs a GPU and sees none (%s).",
                          attempt->gpus.why_none);
    }
}

dc_seat dc_attempt_seat(const dc_attempt *attempt)
{
    dc_seat seat;
    memset(&seat, 0, sizeof seat);
    seat.world_rank = attempt->guard.world_rank;
    seat.has_gpu = attempt->guard.ordinal >= 0;
    memcpy(seat.uuid, attempt->guard.uuid, sizeof seat.uuid);
    memcpy(seat.pci, attempt->guard.pci, sizeof seat.pci);
    return seat;
}

/* MIG instances share an address, and some AMD GPUs have no UUID of their own. */
static bool same_gpu(const dc_seat *a, const dc_seat *b)
{
    return a->has_gpu && b->has_gpu && !strcmp(a->uuid, b->uuid) && !strcmp(a->pci, b->pci);
}

static int count_gpus(const dc_seat *seats, int count)
{
    int distinct = 0;
    for (int i = 0; i < count; i++) {
        int first = 0;
        while (first < i && !same_gpu(&seats[first], &seats[i]))
            first++;
        distinct += seats[i].has_gpu && first == i;
    }
    return distinct;
}

static const char *plural(int count)
{
    return count == 1 ? "" : "s";
}

void dc_attempt_compare(dc_attempt *attempt, const dc_seat *seats)
{
    dc_guard *guard = &attempt->guard;
    const dc_seat *mine = &seats[guard->local_rank], *rival = NULL;
    for (int i = guard->local_size - 1; i >= 0; i--) {
        if (i != guard->local_rank && same_gpu(mine, &seats[i])) {
            guard->sharers++;
            rival = &seats[i];
        }
    }
    if (attempt->may_share || (mine->has_gpu && !rival))
        return;
    int gpus = count_gpus(seats, guard->local_size);
    if (rival)
        dc_attempt_refuse(attempt, DC_GUARD_TOO_MANY_RANKS,
                          "it would share %s (%s) with rank %d: the node's %d ranks would use %d "
                          "GPU%s. " REMEDY,
                          mine->uuid, mine->pci, rival->world_rank, guard->local_size, gpus,
                          plural(gpus));
    else if (gpus > 0)
        dc_attempt_refuse(attempt, DC_GUARD_TOO_MANY_RANKS,
                          "it sees no GPU (%s): the node's %d ranks would use %d GPU%s. " REMEDY,
                          attempt->gpus.why_none, guard->local_size, gpus, plural(gpus));
}

static bool has_mask(void)
{
    for (size_t i = 0; i < DC_MASK_COUNT; i++)
        if (getenv(dc_masks[i]))
            return true;
    return false;
}

void dc_attempt_count(dc_attempt *attempt)
{
    const dc_guard *guard = &attempt->guard;
    /* This is how a launcher hands each rank its own GPU. */
    if (guard->device_count == 1 && has_mask())
        return;
    uint32_t ordinal;
    if (dc_policy_guard((uint32_t)guard->local_rank, (uint32_t)guard->local_size,
                        attempt->gpus.count, attempt->may_share, &ordinal) == DC_ERR_FULL)
        dc_attempt_refuse(attempt, DC_GUARD_TOO_MANY_RANKS,
                          "the node has %s%d ranks and %d GPU%s. " REMEDY,
                          guard->local_size ? "" : "at least ",
                          guard->local_size ? guard->local_size : guard->local_rank + 1,
                          guard->device_count, plural(guard->device_count));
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
