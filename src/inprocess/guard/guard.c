#include "src/guard/guard.h"

#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "src/base/system/launched.h"
#include "src/inprocess/guard/attempt.h"

static atomic_bool held;
static atomic_int preselected = -1;
static _Thread_local dc_refusal last_refusal;

static int or_zero(int32_t number)
{
    return number == DC_NONE ? 0 : number;
}

static bool is_refused(const dc_attempt *attempt)
{
    return attempt->refusal.status != DC_GUARD_OK;
}

static void announce_refusal(const dc_attempt *attempt)
{
    if (!(attempt->flags & DC_GUARD_SILENT))
        dc_say("guard refuses: %s", attempt->refusal.message);
}

static void announce_choice(const dc_attempt *attempt)
{
    const dc_guard *guard = &attempt->guard;
    int earlier = atomic_exchange(&preselected, -1);
    if (earlier >= 0 && earlier != guard->ordinal && !(attempt->flags & DC_GUARD_SILENT))
        dc_say("guard warns: rank %d on %s: the launcher's variables preselected device %d, but "
               "its local rank is %d, so it moves to device %d. MPI may have kept to the first.",
               guard->world_rank, attempt->host, earlier, guard->local_rank, guard->ordinal);
    if (!(attempt->flags & DC_GUARD_VERBOSE))
        return;
    if (guard->ordinal < 0)
        dc_say("rank %d on %s, local rank %d: no GPU (%s)", guard->world_rank, attempt->host,
               guard->local_rank, attempt->gpus.why_none);
    else
        dc_say("rank %d on %s, local rank %d: device %d of %d, %s (%s)%s", guard->world_rank,
               attempt->host, guard->local_rank, guard->ordinal, guard->device_count, guard->uuid,
               guard->pci, guard->sharers ? ", shared" : "");
}

/* True if this attempt now holds the process's one guard. */
static bool begin(dc_attempt *attempt)
{
    dc_attempt_choose(attempt);
    if (!atomic_exchange(&held, true))
        return true;
    dc_attempt_refuse(attempt, DC_GUARD_HELD,
                      "this process has a guard already. Call dc_guard_release() first.");
    return false;
}

static dc_guard_status end(const dc_attempt *attempt, bool holds, dc_guard *out)
{
    last_refusal = attempt->refusal;
    if (!is_refused(attempt)) {
        announce_choice(attempt);
        *out = attempt->guard;
    } else if (holds) {
        dc_guard_release();
    }
    return attempt->refusal.status;
}

dc_guard_status dc_guard_acquire(unsigned flags, dc_guard *out)
{
    dc_ranks ranks = dc_launched_ranks();
    dc_attempt attempt = {.flags = flags,
                          .guard = {.world_rank = or_zero(ranks.world_rank),
                                    .local_rank = or_zero(ranks.local_rank),
                                    .local_size = ranks.launcher ? or_zero(ranks.local_size) : 1}};
    bool holds = begin(&attempt);
    if (!ranks.source && ranks.world_size > 1 && attempt.guard.device_count > 1 &&
        !(flags & DC_GUARD_SILENT))
        dc_say("guard warns: rank %d on %s: the launcher gives no local rank, so every rank takes "
               "device 0. Use dc_guard_acquire_mpi().",
               attempt.guard.world_rank, attempt.host);
    dc_attempt_count(&attempt);
    if (!is_refused(&attempt))
        dc_attempt_select(&attempt);
    if (is_refused(&attempt))
        announce_refusal(&attempt);
    return end(&attempt, holds, out);
}

static bool lose_touch(dc_attempt *attempt)
{
    dc_attempt_refuse(attempt, DC_GUARD_FAILED, "it cannot reach the other ranks.");
    announce_refusal(attempt);
    return false;
}

/* Collective: true if no rank has refused. Otherwise all take over the lowest rank's refusal, which
 * that rank prints first, since any other may abort the job as soon as it knows. */
static bool all_agree(const dc_guard_team *team, dc_attempt *attempt)
{
    int refuser = is_refused(attempt) ? team->world_rank : INT_MAX;
    if (!team->least(team->context, &refuser))
        return lose_touch(attempt);
    if (refuser == INT_MAX)
        return true;
    if (refuser == team->world_rank)
        announce_refusal(attempt);
    if (!team->broadcast(team->context, &attempt->refusal, sizeof attempt->refusal, refuser))
        lose_touch(attempt);
    return false;
}

/* A rank in trouble never returns early. It goes on to the next all_agree(), where all leave
 * together, so every rank makes the same collective calls. */
static void decide_together(const dc_guard_team *team, dc_attempt *attempt)
{
    dc_seat mine = dc_attempt_seat(attempt);
    dc_seat *seats = calloc((size_t)team->local_size, sizeof *seats);
    if (!seats)
        dc_attempt_refuse(attempt, DC_GUARD_FAILED, "it is out of memory.");
    if (all_agree(team, attempt)) {
        if (team->gather(team->context, &mine, sizeof mine, seats))
            dc_attempt_compare(attempt, seats);
        else
            dc_attempt_refuse(attempt, DC_GUARD_FAILED, "it cannot reach the ranks of its node.");
        /* Selecting creates a context, so it waits until the launch is known to be good. */
        if (all_agree(team, attempt)) {
            dc_attempt_select(attempt);
            all_agree(team, attempt);
        }
    }
    free(seats);
}

dc_guard_status dc_guard_acquire_team(const dc_guard_team *team, unsigned flags, dc_guard *out)
{
    dc_attempt attempt = {.flags = flags};
    if (team)
        attempt.guard = (dc_guard){.world_rank = team->world_rank,
                                   .local_rank = team->local_rank,
                                   .local_size = team->local_size};
    bool holds = begin(&attempt);
    if (team)
        decide_together(team, &attempt);
    else
        lose_touch(&attempt);
    return end(&attempt, holds, out);
}

int dc_guard_preselect(void)
{
    if (held)
        return -1;
    dc_ranks ranks = dc_launched_ranks();
    dc_attempt attempt = {.guard.local_rank = or_zero(ranks.local_rank)};
    dc_attempt_choose(&attempt);
    if (!ranks.source && attempt.guard.device_count != 1)
        return -1;
    attempt.refusal.status = DC_GUARD_OK; /* a bad setting is for all ranks to refuse, later */
    dc_attempt_select(&attempt);
    preselected = is_refused(&attempt) ? -1 : attempt.guard.ordinal;
    return preselected;
}

const char *dc_guard_message(void)
{
    return last_refusal.message;
}

void dc_guard_release(void)
{
    held = false;
}
