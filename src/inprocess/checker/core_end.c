/* The end of the run, which may come from any thread and from a signal handler. */
#include "src/inprocess/checker/core_state.h"
#include "src/inprocess/checker/quiet.h"
#include "src/inprocess/checker/stacks.h"
#include "src/inprocess/checker/store.h"
#include "src/inprocess/checker/summary.h"
#include "src/inprocess/checker/tracer.h"
#include "src/inprocess/checker/writer.h"

/* What another thread has open may be about to end. So may what a signal has interrupted. */
static void judge_the_end(dc_checked_thread *own, dc_event_kind kind, bool is_in_handler)
{
    for (dc_fast_thread *thread = dc_core.fast.threads; thread; thread = thread->next)
        if (thread != &own->fast || is_in_handler || dc_core.has_unseen)
            dc_core_judge(dc_threads_of(thread), &(dc_event){.kind = DC_EVENT_INTERRUPT});
    dc_core_judge(own, &(dc_event){.kind = kind});
}

static const char *why_unseen(dc_rule rule, const dc_core_ending *ending, bool is_judged)
{
    if (rule == DC_RULE_DEFAULT_INSTANCE && dc_core.settings->has_lost_regions)
        return "some of the forbidden regions were too long or too many";
    if (rule == DC_RULE_DEFAULT_INSTANCE && !dc_core.settings->forbid_default_instance)
        return NULL;
    if (dc_core.has_unseen)
        return "a signal handler made calls while its thread was inside the checker";
    if (!is_judged && (rule == DC_RULE_UNPAIRED_EVENT || rule == DC_RULE_STREAM_MISMATCH))
        return "a signal handler ended the run while its thread was inside the checker";
    if (ending->has_missed && dc_rule_needs_witness(rule))
        return "the witness could not tell the device of some calls";
    if (ending->has_unread && rule == DC_RULE_FOREIGN_MEMORY)
        return "the arguments of some launches could not be read";
    return dc_check_limit(&dc_core.check, rule);
}

static void find_limits(const dc_core_ending *ending, bool is_judged,
                        const char *limits[DC_RULE_LIMIT])
{
    for (dc_rule rule = 0; rule < DC_RULE_LIMIT; rule++)
        limits[rule] = dc_rules[rule].group == DC_GROUP_CALLS && dc_core.interface_version
                           ? why_unseen(rule, ending, is_judged)
                           : NULL;
}

/* Without `is_judged` the lock is that of the code which a signal has interrupted: the check may be
 * half changed, and is only read. */
static void end_run(const dc_core_ending *ending, bool is_judged, bool runtimes_live)
{
    const char *limits[DC_RULE_LIMIT];
    dc_records records = {0};
    dc_core.phase = DC_RUN_ENDED;
    find_limits(ending, is_judged, limits);
    if (*dc_core.settings->out) {
        for (dc_rule rule = 0; rule < DC_RULE_LIMIT; rule++)
            dc_store_unchecked(&records, rule, limits[rule]);
        dc_store_update(&records, &dc_core.check, true);
    }
    if (is_judged) {
        dc_tracer_queue(true);
        dc_lock_release(&dc_core.lock);
    }
    if (!*dc_core.settings->out) {
        dc_summary_print(&dc_core.check, limits);
        return;
    }
    if (!dc_core.is_forked)
        ending->compose(&records, runtimes_live);
    dc_writer_queue(&records, DC_WRITE_LAST);
}

static void end_with_lock(dc_event_kind kind, const dc_core_ending *ending, bool is_in_handler)
{
    dc_checked_thread *own = dc_threads_find();
    if (dc_core_is_in_lease(own)) /* it may never go on, and another thread may be waiting for it */
        own->fast.lease = DC_LEASE_HELD;
    if (!dc_core_take_lock() || !dc_core_settle())
        return;
    if (dc_core.phase != DC_RUN_RUNNING || !(own = dc_core_own_thread())) {
        dc_lock_release(&dc_core.lock);
    } else if (kind == DC_EVENT_FINALIZE && dc_core.check.kokkos_running > 1) {
        dc_core_judge(own, &(dc_event){.kind = kind});
        dc_lock_release(&dc_core.lock);
    } else {
        judge_the_end(own, kind, is_in_handler);
        end_run(ending, true, kind == DC_EVENT_FINALIZE && !is_in_handler);
    }
}

void dc_core_end(dc_event_kind kind, const dc_core_ending *ending)
{
    if (dc_core.phase != DC_RUN_RUNNING && dc_core.phase != DC_RUN_ENDED)
        return;
    dc_quiet quiet = dc_quiet_begin();
    if (dc_core.phase == DC_RUN_RUNNING && dc_core.lock.holder != dc_core_self())
        end_with_lock(kind, ending, dc_stacks_in_signal_handler());
    else if (dc_core.phase == DC_RUN_RUNNING &&
             (kind == DC_EVENT_EXIT || dc_core.check.kokkos_running <= 1))
        end_run(ending, false, false);
    dc_writer_drain();
    dc_quiet_end(&quiet);
}
