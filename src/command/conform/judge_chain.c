#include "src/command/conform/judge_chain.h"

#include <inttypes.h>

#include "src/command/conform/supervise.h"

/* A sampler that passed this many of one kind passes none of another less than once in 10^8. */
#define TELLING_SAMPLES 40
/* To lose fewer kernels than one in this many is no sampling that anybody asked for. */
#define ALL_BUT_ONE_IN 10000

void dc_judge_pairing(const dc_trace *trace, dc_trial_outcome *outcome)
{
    static const char *const faults[DC_PAIRINGS] = {
        [DC_END_WITHOUT_BEGIN] = "the child gets %s for a kernel whose begin it did not get",
        [DC_END_OF_OTHER_KIND] = "%s reaches the child as the end of another kind",
        [DC_END_WITH_OTHER_ID] = "the child gets %s with another id than it gave at the begin",
        [DC_NO_END] = "the child gets a begin but not its %s"};
    for (dc_call call = 0; call < DC_CALL_COUNT; call++)
        outcome->checked[DC_RULE_CHAIN_UNPAIRED] |=
            dc_trace_forwarded(trace, dc_begin_of(call)) > 0;
    if (trace->pairing == DC_CHAIN_PAIRED || trace->pairing >= DC_PAIRINGS)
        return;
    const char *fault = faults[trace->pairing];
    dc_outcome_fail(outcome, DC_RULE_CHAIN_UNPAIRED, fault, fault,
                    dc_callback_names[dc_end_of(trace->pairing_call % DC_CALL_COUNT)]);
}

static bool is_kernel_or_end(dc_callback callback)
{
    return callback >= dc_begin_of(DC_CALL_FOR) && callback <= dc_end_of(DC_CALL_SCAN);
}

static void judge_other_callbacks(const dc_scenario *scenario, const dc_trace *trace,
                                  dc_trial_outcome *outcome)
{
    char list[sizeof outcome->failures->message - 64] = "", *end = list;
    dc_callback_set dropped = 0;
    for (dc_callback callback = 0; callback < DC_CALLBACK_COUNT; callback++) {
        if (is_kernel_or_end(callback) || scenario->child_lacks & DC_ONLY(callback) ||
            !dc_trace_raised(trace, callback) || dc_trace_forwarded(trace, callback))
            continue;
        if (callback == DC_ON_end_fence && dc_trace_forwarded(trace, DC_ON_begin_fence))
            continue; /* that is chain-unpaired */
        end = stpcpy(stpcpy(end, dropped ? ", " : ""), dc_callback_names[callback]);
        dropped |= DC_ONLY(callback);
    }
    if (dropped)
        dc_outcome_fail(outcome, DC_RULE_CHAIN_DROPS_EVENT, "callbacks", "the child never gets %s",
                        list)
            ->extent = dropped;
}

/* A chain may sample or filter kernels. But all of these have one label, so it has no reason to
 * treat one kind unlike another. */
static void judge_kernels(const dc_scenario *scenario, const dc_trace *trace,
                          dc_trial_outcome *outcome)
{
    uint64_t all_sent = 0, all_got = 0, most_got = 0, sent_for_most = 0;
    dc_callback starved = DC_CALLBACK_COUNT;
    for (dc_call call = 0; call < DC_CALL_FENCE; call++) {
        dc_callback begin = dc_begin_of(call);
        if (scenario->child_lacks & DC_ONLY(begin))
            continue;
        uint64_t sent = dc_trace_raised(trace, begin), got = dc_trace_forwarded(trace, begin);
        all_sent += sent;
        all_got += got;
        if (got > most_got) {
            most_got = got;
            sent_for_most = sent;
        }
        if (sent && !got)
            starved = begin;
    }
    if (starved < DC_CALLBACK_COUNT && most_got >= TELLING_SAMPLES &&
        2 * dc_trace_raised(trace, starved) >= sent_for_most)
        dc_outcome_fail(outcome, DC_RULE_CHAIN_DROPS_EVENT, "one kind",
                        "the child gets other kernels but never %s", dc_callback_names[starved]);
    else if (all_got < all_sent && (all_sent - all_got) * ALL_BUT_ONE_IN < all_sent)
        dc_outcome_fail(outcome, DC_RULE_CHAIN_DROPS_EVENT, "a few",
                        "the child gets all but %" PRIu64 " of %" PRIu64 " kernels",
                        all_sent - all_got, all_sent);
}

void dc_judge_forwarding(const dc_scenario *scenario, const dc_trace *trace,
                         dc_trial_outcome *outcome)
{
    outcome->checked[DC_RULE_CHAIN_DROPS_EVENT] = true;
    judge_other_callbacks(scenario, trace, outcome);
    judge_kernels(scenario, trace, outcome);
}
