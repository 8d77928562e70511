#include "src/guard/guard.h"

#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "src/base/system/claims.h"
#include "src/base/system/launched.h"
#include "src/base/text/escape.h"
#include "src/inprocess/guard/attempt.h"

static atomic_bool held, claimed;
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

DC_PRINTF(2) static void warn(const dc_attempt *attempt, const char *format, ...)
{
    char text[600] = "";
    va_list arguments;
    va_start(arguments, format);
    dc_append_list(text, sizeof text, format, arguments);
    va_end(arguments);
    if (!(attempt->flags & DC_GUARD_SILENT))
        dc_say("guard warns: rank %d on %s: %s", attempt->guard.world_rank, attempt->host, text);
}

static void announce_choice(const dc_attempt *attempt)
{
    const dc_guard *guard = &attempt->guard;
    int earlier = atomic_exchange(&preselected, -1);
    if (earlier >= 0 && earlier != guard->ordinal)
        warn(attempt,
             "the launcher's variables preselected device %d, but its local rank is %d, so it "
             "moves to device %d. MPI may have kept to the first.",
             earlier, guard->local_rank, guard->ordinal);
    if (attempt->gpus.failed)
        warn(attempt, "it cannot list the GPUs (%s), so ranks may share one unnoticed.",
             attempt->gpus.why_none);
    if (attempt->claims_error)
        warn(attempt, "it cannot use '%s' (%s), so another process may take the same GPU.",
             dc_shown(dc_claims_path().text).text, strerror(attempt->claims_error));
    if (attempt->is_uncompared)
        warn(attempt,
             "its partition, %s (%s), cannot be told from those of the other ranks, so it may be "
             "shared.",
             guard->uuid, guard->pci);
    if (attempt->shares_claim)
        warn(attempt,
             "device %d, %s (%s), is shared with another process that devcheck has placed.",
             guard->ordinal, guard->uuid, guard->pci);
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
    dc_attempt_look(attempt);
    if (!atomic_exchange(&held, true))
        return true;
    dc_attempt_refuse(attempt, DC_GUARD_HELD,
                      "this process has a guard already. Call dc_guard_release() first.");
    return false;
}

static dc_guard_status end(const dc_attempt *attempt, bool holds, dc_guard *out)
{
    last_refusal = attempt->refusal;
    if (attempt->has_claim)
        claimed = true;
    if (!is_refused(attempt)) {
        announce_choice(attempt);
        *out = attempt->guard;
    } else if (holds) {
        dc_guard_release();
    }
    return attempt->refusal.status;
}

static void decide_by_launcher(dc_attempt *attempt)
{
    dc_process process = dc_launched_process();
    dc_ranks ranks = dc_launcher_ranks(&process);
    dc_attempt_choose(attempt, &ranks, dc_launcher_is_alone(&process), false);
    if (!is_refused(attempt))
        dc_attempt_select(attempt);
    if (is_refused(attempt))
        announce_refusal(attempt);
}

static dc_guard numbered_by_launcher(void)
{
    dc_ranks ranks = dc_launched_ranks();
    return (dc_guard){.world_rank = or_zero(ranks.world_rank),
                      .local_rank = or_zero(ranks.local_rank),
                      .local_size = ranks.launcher ? or_zero(ranks.local_size) : 1};
}

dc_guard_status dc_guard_acquire(unsigned flags, dc_guard *out)
{
    dc_attempt attempt = {.flags = flags, .guard = numbered_by_launcher()};
    bool holds = begin(&attempt);
    decide_by_launcher(&attempt);
    return end(&attempt, holds, out);
}

/* For MPI's only rank. False if the launcher agrees that there are no others. */
static bool decide_as_one_of_several(dc_attempt *attempt)
{
    dc_process process = dc_launched_process();
    dc_singleton kind = dc_choose_as_singleton(
        &process, attempt->gpus.count, dc_launched_with_other_masks(&process), attempt->may_share);
    if (kind == DC_SINGLETON_ALONE)
        return false;
    dc_guard numbered = numbered_by_launcher();
    attempt->guard.local_rank = numbered.local_rank;
    attempt->guard.local_size = numbered.local_size;
    if (kind == DC_SINGLETON_MISMATCH)
        dc_attempt_refuse(
            attempt, DC_GUARD_TOO_MANY_RANKS,
            "its MPI job has one rank, but %s started several, so each would take device 0. "
            "Use the launcher of the MPI that the program was built with, or set "
            "GPU_NOCONSTRAIN=1 if they are to run apart.",
            dc_launcher_ranks(&process).launcher->name);
    decide_by_launcher(attempt);
    return true;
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
    dc_ranks ranks = dc_launched_ranks();
    ranks.local_rank = team->local_rank;
    ranks.local_size = team->local_size;
    dc_attempt_choose(attempt, &ranks, team->local_size == 1, true);
    dc_rank_choice mine = dc_attempt_describe(attempt);
    dc_rank_choice *choices = calloc((size_t)team->local_size, sizeof *choices);
    if (!choices)
        dc_attempt_refuse(attempt, DC_GUARD_FAILED, "it is out of memory.");
    if (all_agree(team, attempt)) {
        if (team->gather(team->context, &mine, sizeof mine, choices))
            dc_attempt_compare(attempt, choices);
        else
            dc_attempt_refuse(attempt, DC_GUARD_FAILED, "it cannot reach the ranks of its node.");
        /* Selecting creates a context, so it waits until the launch is known to be good. */
        if (all_agree(team, attempt)) {
            dc_attempt_select(attempt);
            all_agree(team, attempt);
        }
    }
    free(choices);
}

dc_guard_status dc_guard_acquire_team(const dc_guard_team *team, unsigned flags, dc_guard *out)
{
    dc_attempt attempt = {.flags = flags};
    if (team)
        attempt.guard = (dc_guard){.world_rank = team->world_rank,
                                   .local_rank = team->local_rank,
                                   .local_size = team->local_size};
    bool holds = begin(&attempt);
    if (!team)
        lose_touch(&attempt);
    else if (!(flags & DC_GUARD_WORLD_OF_ONE) || !decide_as_one_of_several(&attempt))
        decide_together(team, &attempt);
    return end(&attempt, holds, out);
}

int dc_guard_preselect(void)
{
    if (held)
        return -1;
    dc_process process = dc_launched_process();
    dc_ranks ranks = dc_launcher_ranks(&process);
    dc_attempt attempt = {0};
    dc_attempt_look(&attempt);
    if (!ranks.source && attempt.guard.device_count != 1)
        return -1;
    /* A bad setting selects nothing. It is for all ranks to refuse, later. */
    dc_attempt_choose(&attempt, &ranks, dc_launcher_is_alone(&process), true);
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
    if (atomic_exchange(&claimed, false))
        dc_attempt_unclaim();
    held = false;
}
