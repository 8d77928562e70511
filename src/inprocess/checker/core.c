#include <errno.h>
#include <signal.h>
#include <stdio.h>

#include "src/inprocess/checker/core_state.h"
#include "src/inprocess/checker/describe.h"
#include "src/inprocess/checker/quiet.h"
#include "src/inprocess/checker/stacks.h"
#include "src/inprocess/checker/store.h"
#include "src/inprocess/checker/tracer.h"
#include "src/inprocess/checker/writer.h"

dc_core_state dc_core;

bool dc_core_is_interrupted(void)
{
    return dc_core.lock.holder == dc_core_self() || dc_core_is_in_lease(dc_threads_find());
}

bool dc_core_is_running(void)
{
    return dc_core.phase == DC_RUN_RUNNING;
}

bool dc_core_has_kokkos(void)
{
    return dc_core.interface_version != 0;
}

bool dc_core_take_lock(void)
{
    if (dc_core.is_abandoned || dc_core_is_interrupted())
        return false;
    if (dc_lock_take(&dc_core.lock, dc_core_self()))
        return true;
    dc_core.is_abandoned = true;
    return false;
}

bool dc_core_settle(void)
{
    if (dc_fast_settle(&dc_core.fast))
        return true;
    dc_core.is_abandoned = true;
    dc_lock_release(&dc_core.lock);
    return false;
}

static void remove_thread(void *thread)
{
    if (dc_core_take_lock() && dc_core_settle()) {
        dc_threads_remove(thread);
        dc_lock_release(&dc_core.lock);
    }
}

dc_checked_thread *dc_core_own_thread(void)
{
    dc_checked_thread *thread = dc_threads_find();
    return thread ? thread : dc_threads_add(&dc_core.fast, remove_thread);
}

dc_checked_thread *dc_core_thread(void)
{
    dc_checked_thread *thread = dc_threads_find();
    if (thread || dc_core.phase != DC_RUN_RUNNING || !dc_core_take_lock())
        return thread;
    int callers_errno = errno;
    thread = dc_core_own_thread();
    dc_lock_release(&dc_core.lock);
    errno = callers_errno;
    return thread;
}

/* The beginning of the run. */

static uint64_t locate(void *context)
{
    (void)context;
    if (dc_core.last_site == 0 && *dc_core.settings->out)
        dc_core.last_site = dc_stacks_locate();
    return dc_core.last_site;
}

static void start_check(const dc_checker_settings *chosen)
{
    dc_core.settings = chosen;
    dc_fast_start(&dc_core.fast, &dc_core.check,
                  (dc_check_options){
                      .release = dc_release_newest(),
                      .forbid_default_instance = dc_core.settings->forbid_default_instance,
                      .forbidden_region = *dc_core.settings->forbidden_region
                                              ? dc_core.settings->forbidden_region
                                              : NULL,
                      .forbidden_patterns = dc_core.settings->patterns,
                      .forbidden_pattern_count = dc_core.settings->pattern_count,
                      .home_ordinal = DC_NONE,
                      .locate = locate,
                  });
    dc_core.fast.unrepeated_rules = dc_core.settings->break_on;
    dc_core.fast.is_off = dc_core.settings->trace_limit > 0;
    if (dc_core.fast.is_off)
        dc_tracer_start(&dc_core.check.options, dc_core.settings->trace_limit);
}

static void compose_first_line(dc_records *records, const char *trace)
{
    dc_describe_process(records,
                        &(dc_checked_process){.job = dc_core.settings->job,
                                              .trace = trace,
                                              .interface_version = dc_core.interface_version,
                                              .repair = dc_core.settings->repair,
                                              .forked = dc_core.is_forked,
                                              .options = &dc_core.check.options});
    if (!dc_core.is_forked) {
        dc_describe_placement(records);
        dc_describe_ctest(records);
    }
}

/* Feeding events. The lock is held. */

dc_fast_result dc_core_judge(dc_checked_thread *thread, const dc_event *event)
{
    dc_core.last_site = 0;
    dc_fast_result result = dc_fast_event(&thread->fast, event);
    if (dc_core.fast.is_off) {
        dc_event logged = *event;
        logged.site = dc_core.last_site;
        if (event->kind == DC_EVENT_BEGIN)
            logged.handle = result.handle;
        dc_core.fast.is_off = dc_tracer_add(thread->number, &logged);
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
    bool is_running =
        dc_core.phase == DC_RUN_RUNNING; /* a signal handler may have ended the run meanwhile */
    if (is_running && (is_kokkos_new || is_new_file) && dc_core.interface_version)
        dc_store_kokkos(&records, &dc_core.check, dc_core.interface_version,
                        dc_core.kokkos_version);
    if (is_running)
        dc_store_update(&records, &dc_core.check, false);
    dc_core.check.news = false;
    dc_writer_queue(&records, is_kokkos_new ? DC_WRITE_RESTART : DC_WRITE_RECORDS);
    dc_tracer_queue(false);
    dc_lock_release(&dc_core.lock);
    if (is_new_file)
        dc_writer_open(dc_core.settings, dc_core.settings->trace_limit > 0 && !dc_core.is_forked,
                       compose_first_line);
    dc_writer_flush();
    dc_quiet_end(&quiet);
}

static void conclude_and_unlock(bool is_new_file, bool is_kokkos_new)
{
    bool must_break = dc_core.fast.raised_rules & dc_core.settings->break_on;
    dc_core.fast.raised_rules = 0;
    if (*dc_core.settings->out &&
        (is_new_file || is_kokkos_new || dc_core.check.news ||
         dc_core.check.totals.events >= dc_store_next_due() || dc_tracer_is_due()))
        store_and_unlock(is_new_file, is_kokkos_new);
    else
        dc_lock_release(&dc_core.lock);
    if (must_break)
        raise(SIGTRAP);
}

static bool is_wanted(const dc_event *event)
{
    if (dc_core.phase == DC_RUN_RUNNING || dc_core.phase == DC_RUN_FORKED ||
        event->kind == DC_EVENT_START)
        return true;
    if (event->kind != DC_EVENT_WORK || event->work.by_tool)
        return false;
    /* A later Kokkos depends on the peers. */
    return dc_core.phase == DC_RUN_NOT_BEGUN || event->work.kind == DC_WORK_PEER_ON ||
           event->work.kind == DC_WORK_PEER_OFF;
}

static dc_fast_result feed_and_unlock(const dc_event *event, const dc_checker_settings *chosen)
{
    dc_fast_result result = {.handle = DC_UNSEEN};
    if (dc_core.phase == DC_RUN_NOT_BEGUN && !dc_core.settings)
        start_check(chosen);
    dc_checked_thread *thread = dc_core_own_thread();
    if (!thread) {
        dc_core.is_abandoned = true;
        dc_lock_release(&dc_core.lock);
        return result;
    }
    if (dc_core.phase == DC_RUN_RUNNING && thread->fast.lease == DC_LEASE_NONE) {
        dc_fast_lease(&thread->fast);
        if (dc_fast_try(&thread->fast, event, &result)) {
            dc_lock_release(&dc_core.lock);
            return result;
        }
    }
    if (!dc_core_settle())
        return result;
    bool is_new_file = dc_core.phase == DC_RUN_NOT_BEGUN || dc_core.phase == DC_RUN_FORKED;
    if (event->kind == DC_EVENT_START)
        dc_core.interface_version = event->number ? event->number : 1;
    if (is_new_file || event->kind == DC_EVENT_START)
        dc_core.phase = DC_RUN_RUNNING;
    if (names_version(event))
        snprintf(dc_core.kokkos_version, sizeof dc_core.kokkos_version, "%s", event->value);
    result = dc_core_judge(thread, event);
    if (dc_core.phase == DC_RUN_RUNNING)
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
    const dc_checker_settings *chosen =
        dc_core.phase == DC_RUN_NOT_BEGUN ? dc_checker_settings_get() : NULL;
    if (!dc_core_take_lock())
        dc_core.has_unseen |= event->kind == DC_EVENT_BEGIN || event->kind == DC_EVENT_END ||
                              event->kind == DC_EVENT_WORK;
    else if (is_wanted(event))
        result = feed_and_unlock(event, chosen);
    else
        dc_lock_release(&dc_core.lock);
    errno = callers_errno;
    return result;
}

void dc_core_begin_run(void)
{
    /* No rule is about a context. */
    if (dc_core.phase == DC_RUN_NOT_BEGUN)
        dc_core_feed(&(dc_event){DC_EVENT_WORK, .work.kind = DC_WORK_CONTEXT_MADE});
}

void dc_core_attach(uint64_t handle, uint64_t value)
{
    dc_checked_thread *thread = dc_threads_find();
    if (thread && !dc_fast_attach(&thread->fast, handle, value) && dc_core_take_lock()) {
        dc_fast_attach_slowly(&thread->fast, handle, value);
        dc_lock_release(&dc_core.lock);
    }
}

uint32_t dc_core_repair(dc_call call, uint32_t devid)
{
    if (!dc_core_take_lock())
        return devid;
    devid = dc_check_repair(&dc_core.check, call, devid);
    dc_lock_release(&dc_core.lock);
    return devid;
}

void dc_core_describe(void (*compose)(dc_records *records, const void *context),
                      const void *context)
{
    if (dc_core.phase != DC_RUN_RUNNING || !*dc_core.settings->out || dc_core.is_forked)
        return;
    dc_quiet quiet = dc_quiet_begin();
    dc_records records = {0};
    compose(&records, context);
    dc_writer_queue(&records, DC_WRITE_RECORDS);
    dc_writer_flush();
    dc_quiet_end(&quiet);
}
