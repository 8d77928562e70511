#include "src/inprocess/checker/core.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>

#include "src/inprocess/checker/describe.h"
#include "src/inprocess/checker/lock.h"
#include "src/inprocess/checker/quiet.h"
#include "src/inprocess/checker/stacks.h"
#include "src/inprocess/checker/store.h"
#include "src/inprocess/checker/summary.h"
#include "src/inprocess/checker/trace.h"
#include "src/inprocess/checker/writer.h"

static dc_lock lock;
static atomic_bool is_abandoned; /* a thread never let go, so the file gets no end */
static atomic_bool has_unseen;
static _Atomic uint64_t interface_version;
static _Atomic enum {
    NOT_BEGUN,
    FORKED, /* with no file yet: most children only exec or exit, and should leave none */
    RUNNING,
    ENDED
} phase;

/* The lock guards these. */
static dc_check check;
static dc_fast fast;
static const dc_checker_settings *settings;
static char kokkos_version[64];
static bool is_forked;
static uint64_t last_site;
static const void *forking_thread;

static const void *self(void)
{
    return (const void *)pthread_self(); /* NOLINT(performance-no-int-to-ptr): only compared */
}

static bool is_in_lease(const dc_checked_thread *thread)
{
    return thread && thread->fast.lease == DC_LEASE_IN_USE;
}

bool dc_core_is_interrupted(void)
{
    return lock.holder == self() || is_in_lease(dc_threads_find());
}

bool dc_core_is_running(void)
{
    return phase == RUNNING;
}

bool dc_core_has_kokkos(void)
{
    return interface_version != 0;
}

static bool take_lock(void)
{
    if (is_abandoned || dc_core_is_interrupted())
        return false;
    if (dc_lock_take(&lock, self()))
        return true;
    is_abandoned = true;
    return false;
}

/* Releases the lock if it fails. */
static bool settle(void)
{
    if (dc_fast_settle(&fast))
        return true;
    is_abandoned = true;
    dc_lock_release(&lock);
    return false;
}

static void remove_thread(void *thread)
{
    if (take_lock() && settle()) {
        dc_threads_remove(thread);
        dc_lock_release(&lock);
    }
}

/* The beginning of the run. */

static uint64_t locate(void *context)
{
    (void)context;
    if (last_site == 0 && *settings->out)
        last_site = dc_stacks_locate();
    return last_site;
}

static void start_check(const dc_checker_settings *chosen)
{
    settings = chosen;
    dc_fast_start(
        &fast, &check,
        (dc_check_options){
            .release = dc_release_newest(),
            .forbid_default_instance = settings->forbid_default_instance,
            .forbidden_region = *settings->forbidden_region ? settings->forbidden_region : NULL,
            .forbidden_patterns = settings->patterns,
            .forbidden_pattern_count = settings->pattern_count,
            .home_ordinal = DC_NONE,
            .locate = locate,
        });
    fast.unrepeated_rules = settings->break_on;
    fast.is_off = settings->trace_limit > 0;
    if (fast.is_off)
        dc_trace_start(&check.options, settings->trace_limit);
}

static void compose_first_line(dc_records *records, const char *trace)
{
    dc_describe_process(records, &(dc_checked_process){.job = settings->job,
                                                       .trace = trace,
                                                       .interface_version = interface_version,
                                                       .repair = settings->repair,
                                                       .forked = is_forked,
                                                       .options = &check.options});
    if (!is_forked) {
        dc_describe_placement(records);
        dc_describe_ctest(records);
    }
}

/* Feeding events. The lock is held. */

static dc_fast_result judge(dc_checked_thread *thread, const dc_event *event)
{
    last_site = 0;
    dc_fast_result result = dc_fast_event(&thread->fast, event);
    if (fast.is_off) {
        dc_event logged = *event;
        logged.site = last_site;
        if (event->kind == DC_EVENT_BEGIN)
            logged.handle = result.handle;
        fast.is_off = dc_trace_add(thread->number, &logged);
    }
    return result;
}

static bool names_version(const dc_event *event)
{
    return event->kind == DC_EVENT_METADATA && !strcmp(event->label, "Kokkos Version");
}

static void store_and_unlock(bool is_new_file, bool is_kokkos_new)
{
    dc_quiet quiet = dc_quiet_begin();
    dc_records records = {0};
    bool is_running = phase == RUNNING; /* a signal handler may have ended the run meanwhile */
    if (is_running && (is_kokkos_new || is_new_file) && interface_version)
        dc_store_kokkos(&records, &check, interface_version, kokkos_version);
    if (is_running)
        dc_store_update(&records, &check, false);
    check.news = false;
    dc_writer_queue(&records, is_kokkos_new ? DC_WRITE_RESTART : DC_WRITE_RECORDS);
    dc_trace_queue(false);
    dc_lock_release(&lock);
    if (is_new_file)
        dc_writer_open(settings, settings->trace_limit > 0 && !is_forked, compose_first_line);
    dc_writer_flush();
    dc_quiet_end(&quiet);
}

static void conclude_and_unlock(bool is_new_file, bool is_kokkos_new)
{
    bool must_break = fast.raised_rules & settings->break_on;
    fast.raised_rules = 0;
    if (*settings->out && (is_new_file || is_kokkos_new || check.news ||
                           check.totals.events >= dc_store_next_due() || dc_trace_is_due()))
        store_and_unlock(is_new_file, is_kokkos_new);
    else
        dc_lock_release(&lock);
    if (must_break)
        raise(SIGTRAP);
}

static bool is_wanted(const dc_event *event)
{
    if (phase == RUNNING || phase == FORKED || event->kind == DC_EVENT_START)
        return true;
    if (event->kind != DC_EVENT_WORK || event->work.by_tool)
        return false;
    /* A later Kokkos depends on the peers. */
    return phase == NOT_BEGUN || event->work.kind == DC_WORK_PEER_ON ||
           event->work.kind == DC_WORK_PEER_OFF;
}

static dc_fast_result feed_and_unlock(const dc_event *event, const dc_checker_settings *chosen)
{
    dc_fast_result result = {.handle = DC_UNSEEN};
    if (phase == NOT_BEGUN && !settings)
        start_check(chosen);
    dc_checked_thread *thread = dc_threads_find();
    if (!thread && !(thread = dc_threads_add(&fast, remove_thread))) {
        is_abandoned = true;
        dc_lock_release(&lock);
        return result;
    }
    if (phase == RUNNING && thread->fast.lease == DC_LEASE_NONE) {
        dc_fast_lease(&thread->fast);
        if (dc_fast_try(&thread->fast, event, &result)) {
            dc_lock_release(&lock);
            return result;
        }
    }
    if (!settle())
        return result;
    bool is_new_file = phase == NOT_BEGUN || phase == FORKED;
    if (event->kind == DC_EVENT_START)
        interface_version = event->number ? event->number : 1;
    if (is_new_file || event->kind == DC_EVENT_START)
        phase = RUNNING;
    if (names_version(event))
        snprintf(kokkos_version, sizeof kokkos_version, "%s", event->value);
    result = judge(thread, event);
    if (phase == RUNNING)
        dc_fast_lease(&thread->fast);
    conclude_and_unlock(is_new_file, event->kind == DC_EVENT_START || names_version(event));
    return result;
}

dc_fast_result dc_core_feed(const dc_event *event)
{
    dc_fast_result result = {.handle = DC_UNSEEN};
    dc_checked_thread *thread = dc_threads_find();
    if ((thread && dc_fast_try(&thread->fast, event, &result)) || !is_wanted(event))
        return result;
    int callers_errno = errno;
    const dc_checker_settings *chosen = phase == NOT_BEGUN ? dc_checker_settings_get() : NULL;
    if (!take_lock())
        has_unseen |= event->kind == DC_EVENT_BEGIN || event->kind == DC_EVENT_WORK;
    else if (is_wanted(event))
        result = feed_and_unlock(event, chosen);
    else
        dc_lock_release(&lock);
    errno = callers_errno;
    return result;
}

void dc_core_begin_run(void)
{
    /* No rule is about a context. */
    if (phase == NOT_BEGUN)
        dc_core_feed(&(dc_event){DC_EVENT_WORK, .work.kind = DC_WORK_CONTEXT_MADE});
}

void dc_core_attach(uint64_t handle, uint64_t value)
{
    dc_checked_thread *thread = dc_threads_find();
    if (thread && !dc_fast_attach(&thread->fast, handle, value) && take_lock()) {
        dc_fast_attach_slowly(&thread->fast, handle, value);
        dc_lock_release(&lock);
    }
}

uint32_t dc_core_repair(dc_call call, uint32_t devid)
{
    if (!take_lock())
        return devid;
    devid = dc_check_repair(&check, call, devid);
    dc_lock_release(&lock);
    return devid;
}

void dc_core_describe(void (*compose)(dc_records *records, const void *context),
                      const void *context)
{
    if (phase != RUNNING || !*settings->out || is_forked)
        return;
    dc_quiet quiet = dc_quiet_begin();
    dc_records records = {0};
    compose(&records, context);
    dc_writer_queue(&records, DC_WRITE_RECORDS);
    dc_writer_flush();
    dc_quiet_end(&quiet);
}

/* The end of the run. */

/* What another thread has open may be about to end. So may what a signal has interrupted. */
static void judge_the_end(dc_checked_thread *own, dc_event_kind kind, bool is_in_handler)
{
    for (dc_fast_thread *thread = fast.threads; thread; thread = thread->next)
        if (thread != &own->fast || is_in_handler)
            judge(dc_threads_of(thread), &(dc_event){.kind = DC_EVENT_INTERRUPT});
    judge(own, &(dc_event){.kind = kind});
}

static const char *why_unseen(dc_rule rule, const dc_core_ending *ending, bool is_judged)
{
    if (rule == DC_RULE_DEFAULT_INSTANCE && settings->has_lost_regions)
        return "some of the forbidden regions were too long or too many";
    if (rule == DC_RULE_DEFAULT_INSTANCE && !settings->forbid_default_instance)
        return NULL;
    if (has_unseen)
        return "a signal handler made calls while its thread was inside the checker";
    if (!is_judged && (rule == DC_RULE_UNPAIRED_EVENT || rule == DC_RULE_STREAM_MISMATCH))
        return "a signal handler ended the run while its thread was inside the checker";
    if (ending->has_missed && dc_rule_needs_witness(rule))
        return "the witness could not tell the device of some calls";
    if (ending->has_unread && rule == DC_RULE_FOREIGN_MEMORY)
        return "the arguments of some launches could not be read";
    return dc_check_limit(&check, rule);
}

static void find_limits(const dc_core_ending *ending, bool is_judged,
                        const char *limits[DC_RULE_LIMIT])
{
    for (dc_rule rule = 0; rule < DC_RULE_LIMIT; rule++)
        limits[rule] = dc_rules[rule].group == DC_GROUP_CALLS && interface_version
                           ? why_unseen(rule, ending, is_judged)
                           : NULL;
}

/* Without `is_judged` the lock is that of the code which a signal has interrupted: the check may be
 * half changed, and is only read. */
static void end_run(const dc_core_ending *ending, bool is_judged, bool runtimes_live)
{
    const char *limits[DC_RULE_LIMIT];
    dc_records records = {0};
    phase = ENDED;
    find_limits(ending, is_judged, limits);
    if (*settings->out) {
        for (dc_rule rule = 0; rule < DC_RULE_LIMIT; rule++)
            dc_store_unchecked(&records, rule, limits[rule]);
        dc_store_update(&records, &check, true);
    }
    if (is_judged) {
        dc_trace_queue(true);
        dc_lock_release(&lock);
    }
    if (!*settings->out) {
        dc_summary_print(&check, limits);
        return;
    }
    if (!is_forked)
        ending->compose(&records, runtimes_live);
    dc_writer_queue(&records, DC_WRITE_LAST);
}

static void end_with_lock(dc_event_kind kind, const dc_core_ending *ending, bool is_in_handler)
{
    dc_checked_thread *own = dc_threads_find();
    if (is_in_lease(own)) /* it may never go on, and another thread may be waiting for it */
        own->fast.lease = DC_LEASE_HELD;
    if (!take_lock() || !settle())
        return;
    if (phase != RUNNING || (!own && !(own = dc_threads_add(&fast, remove_thread)))) {
        dc_lock_release(&lock);
    } else if (kind == DC_EVENT_FINALIZE && check.kokkos_running > 1) {
        judge(own, &(dc_event){.kind = kind});
        dc_lock_release(&lock);
    } else {
        judge_the_end(own, kind, is_in_handler);
        end_run(ending, true, kind == DC_EVENT_FINALIZE && !is_in_handler);
    }
}

void dc_core_end(dc_event_kind kind, const dc_core_ending *ending)
{
    if (phase != RUNNING && phase != ENDED)
        return;
    dc_quiet quiet = dc_quiet_begin();
    if (phase == RUNNING && lock.holder != self())
        end_with_lock(kind, ending, dc_stacks_in_signal_handler());
    else if (phase == RUNNING && (kind == DC_EVENT_EXIT || check.kokkos_running <= 1))
        end_run(ending, false, false);
    dc_writer_drain();
    dc_quiet_end(&quiet);
}

/* Fork. */

static void before_fork(void)
{
    if (take_lock() && settle())
        forking_thread = self();
}

static void in_parent(void)
{
    if (lock.holder != self() || forking_thread != self())
        return;
    forking_thread = NULL;
    dc_lock_release(&lock);
}

static void forget_parent(void)
{
    dc_checked_thread *own = dc_threads_find();
    dc_fast_hand_over(&fast);
    for (dc_fast_thread *thread = fast.threads, *next; thread; thread = next) {
        next = thread->next;
        if (dc_threads_of(thread) != own)
            dc_threads_remove(dc_threads_of(thread));
    }
    dc_check_disinherit(&check);
    dc_store_reset();
    dc_stacks_reset();
    fast.is_off = has_unseen = false;
    is_forked = true;
}

static void in_child(void)
{
    if (phase != NOT_BEGUN) {
        phase = FORKED;
        dc_witnesses_stop();
        dc_writer_reset();
        dc_trace_reset();
    }
    if (forking_thread != self()) {
        is_abandoned = true; /* a signal handler has forked within the checker */
        return;
    }
    if (phase == FORKED)
        forget_parent();
    in_parent();
}

__attribute__((constructor)) static void watch_for_forks(void)
{
    pthread_atfork(before_fork, in_parent, in_child);
}
