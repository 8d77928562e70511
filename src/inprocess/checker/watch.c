#include "src/inprocess/checker/watch.h"

#include <stdlib.h>

#include "src/base/text/terminal.h"
#include "src/inprocess/checker/core.h"
#include "src/inprocess/checker/describe.h"
#include "src/inprocess/checker/quiet.h"
#include "src/inprocess/checker/settings.h"
#include "src/inprocess/checker/stacks.h"
#include "src/inprocess/runtime/virtual.h"

static atomic_bool is_starting, has_started, has_witness, has_contexts;

/* By type. */
static atomic_bool was_looked_for[DC_TYPE_MAX + 1], has_gpus[DC_TYPE_MAX + 1];

/* NULL past the last. */
static const dc_runtime *next_loaded(const dc_runtime *after)
{
    for (const dc_runtime *runtime = after ? after + 1 : dc_runtimes;
         runtime < dc_runtimes + dc_runtime_count; runtime++)
        if (dc_witnesses_state(runtime).is_loaded)
            return runtime;
    return NULL;
}

static void describe_witness(dc_records *records, const void *runtime)
{
    dc_describe_witness(records, runtime);
}

static void describe_runtime(dc_records *records, const void *context)
{
    const dc_runtime *runtime = context;
    has_gpus[runtime->type] = true;
    dc_describe_witness(records, runtime);
    if (runtime->gpu_calls)
        dc_describe_gpus(records, runtime);
}

static void describe_contexts(dc_records *records, bool runtimes_live)
{
    bool has_any = false;
    for (const dc_runtime *runtime = NULL; (runtime = next_loaded(runtime));) {
        if (!runtime->gpu_calls)
            continue;
        if (runtimes_live && !has_gpus[runtime->type])
            describe_runtime(records, runtime);
        dc_describe_contexts(records, runtime, runtimes_live);
        has_any = true;
    }
    if (!has_any)
        dc_describe_contexts(records, NULL, false);
}

/* A program with no Kokkos. */

static void describe_live_contexts(dc_records *records, const void *unused)
{
    (void)unused;
    describe_contexts(records, true);
    has_contexts = true;
}

/* It is registered after the runtime has started, and so runs before that ends. */
static void at_exit(void)
{
    if (!dc_core_has_kokkos() && !dc_stacks_in_signal_handler())
        dc_core_describe(describe_live_contexts, NULL);
}

static void on_work(const dc_work *work)
{
    dc_checked_thread *thread = dc_threads_find();
    bool is_by_tool = thread && thread->next_tool_depth > 0;
    if (thread && !is_by_tool && dc_fast_work(&thread->fast, work))
        return;
    dc_event event = {DC_EVENT_WORK, .work = *work};
    event.work.by_tool |= is_by_tool;
    dc_core_feed(&event);
    const dc_runtime *runtime = has_gpus[work->type] ? NULL : dc_runtime_of_type(work->type);
    if (!runtime || !dc_core_is_running() || atomic_exchange(&has_gpus[work->type], true))
        return;
    dc_core_describe(describe_runtime, runtime);
    if (!dc_core_has_kokkos())
        atexit(at_exit);
}

static dc_watch on_entered(const dc_runtime *runtime)
{
    const dc_checker_settings *settings = dc_checker_settings_get();
    (void)runtime;
    return *settings->out && settings->witness != DC_WATCH_NOTHING ? DC_WATCH_PLACEMENT
                                                                   : DC_WATCH_NOTHING;
}

/* A process whose work cannot be seen leaves a record too, or it would pass for one with none. */
static void on_changed(const dc_runtime *runtime)
{
    bool is_watched = dc_witnesses_state(runtime).watching != DC_WATCH_NOTHING;
    has_witness |= is_watched;
    if (is_starting)
        return;
    if (!is_watched && on_entered(runtime) != DC_WATCH_NOTHING)
        dc_core_begin_run();
    dc_core_describe(describe_witness, runtime);
}

__attribute__((constructor)) static void listen_to_witnesses(void)
{
    static const dc_witness_listener listener = {on_work, on_entered, on_changed};
    dc_witnesses_listen(&listener);
}

/* A program with Kokkos. */

bool dc_watch_has_witness(void)
{
    return has_witness;
}

void dc_watch_give_way(void)
{
    is_starting = true;
    if (!has_started)
        dc_witnesses_start(DC_WATCH_NOTHING);
}

/* Kokkos has chosen its device and bound its threads by now. */
static void describe_start(dc_records *records, const void *was_running)
{
    bool has_list = false;
    if (*(const bool *)was_running)
        dc_describe_placement(records);
    for (const dc_runtime *runtime = NULL; (runtime = next_loaded(runtime));) {
        describe_runtime(records, runtime);
        has_list |= runtime->gpu_calls != NULL;
    }
    if (!has_list)
        dc_describe_gpus(records, NULL);
}

void dc_watch_start_kokkos(uint64_t interface_version)
{
    const char *virtual_gpus = getenv(DC_VIRTUAL_VARIABLE);
    if (!has_started && virtual_gpus && *virtual_gpus && !dc_virtual_library())
        dc_say(DC_VIRTUAL_VARIABLE
               " is not in effect: it needs `devcheck run`, or " DC_VIRTUAL_LIBRARY
               " in LD_PRELOAD");
    bool began_before_kokkos = dc_core_is_running() && !has_started;
    is_starting = has_started = true;
    dc_witnesses_start(dc_checker_settings_get()->witness);
    dc_core_feed(&(dc_event){DC_EVENT_START, .number = interface_version});
    is_starting = has_contexts = false;
    for (const dc_runtime *runtime = dc_runtimes; runtime < dc_runtimes + dc_runtime_count;
         runtime++) {
        dc_event home = {DC_EVENT_HOME, .work.type = runtime->type};
        was_looked_for[runtime->type] = dc_witnesses_state(runtime).watching != DC_WATCH_NOTHING;
        if (dc_witnesses_current(runtime, &home.work.ordinal))
            dc_core_feed(&home);
    }
    dc_core_describe(describe_start, &began_before_kokkos);
}

void dc_watch_look_for(uint32_t devid)
{
    uint32_t type = devid >> DC_TYPE_SHIFT;
    if (was_looked_for[type] || !has_started || atomic_exchange(&was_looked_for[type], true))
        return;
    const dc_runtime *runtime = dc_runtime_of_type(type);
    if (!runtime)
        return;
    dc_quiet quiet = dc_quiet_begin();
    dc_witnesses_start(dc_checker_settings_get()->witness);
    if (!has_gpus[type] && dc_witnesses_state(runtime).is_loaded)
        dc_core_describe(describe_runtime, runtime);
    dc_quiet_end(&quiet);
}

static void describe_end(dc_records *records, bool runtimes_live)
{
    for (const dc_runtime *runtime = NULL; (runtime = next_loaded(runtime));) {
        dc_witness_state state = dc_witnesses_state(runtime);
        if (state.missed > 0 || state.unread > 0)
            dc_describe_witness(records, runtime);
    }
    if (!has_contexts)
        describe_contexts(records, runtimes_live);
}

static void end(dc_event_kind kind)
{
    dc_core_ending ending = {.compose = describe_end};
    for (size_t i = 0; i < dc_runtime_count && dc_core_is_running(); i++) {
        dc_witness_state state = dc_witnesses_state(&dc_runtimes[i]);
        ending.has_missed |= state.missed > 0;
        ending.has_unread |= state.unread > 0;
    }
    dc_core_end(kind, &ending);
}

void dc_watch_end_kokkos(void)
{
    end(DC_EVENT_FINALIZE);
}

__attribute__((destructor)) static void end_at_exit(void)
{
    dc_witnesses_stop();
    end(DC_EVENT_EXIT);
}
