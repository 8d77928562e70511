#include "src/inprocess/runtime/witnesses.h"

#include <errno.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#include "src/inprocess/runtime/layered.h"
#include "src/inprocess/runtime/source.h"
#include "src/inprocess/runtime/virtual.h"

typedef struct {
    atomic_uint requests; /* to bring it up to date; the thread that made the first serves all */
    atomic_bool is_loaded, is_entering;
    _Atomic dc_watch watching;
    _Atomic pid_t process; /* that started it */
    atomic_uint_fast64_t missed, unread;
    char why_not[DC_REASON_SIZE];
} witness;

static witness witnesses[DC_RUNTIMES_MAX];
static const dc_witness_listener *_Atomic listener;
static _Atomic dc_watch wanted;
static atomic_bool was_started, is_reporting, has_seen_work;
static atomic_uint resumed_threads;
static _Thread_local unsigned resumed_depth;

static witness *witness_of(const dc_runtime *runtime)
{
    return &witnesses[runtime - dc_runtimes];
}

static void tell_changed(const dc_runtime *runtime)
{
    const dc_witness_listener *to = listener;
    if (to && to->changed)
        to->changed(runtime);
}

static bool watch(const dc_runtime *runtime, dc_watch how_much)
{
    witness *state = witness_of(runtime);
    if (!runtime->witness_calls)
        return dc_source_refuse(state->why_not,
                                "devcheck was built without the headers of %s; build it again "
                                "with %s set",
                                runtime->title, runtime->build_needs);
    /* A vendor's library is unusable after fork, and its locks may be held for ever. */
    if (state->process && state->process != getpid())
        return dc_source_refuse(state->why_not, "a forked child has no GPU");
    if (!runtime->witness_calls->watch(how_much, state->why_not))
        return false;
    state->process = getpid();
    return true;
}

static void update_alone(const dc_runtime *runtime)
{
    witness *state = witness_of(runtime);
    if (!dc_runtime_is_loaded(runtime))
        return;
    dc_virtual_library(); /* so that dc_witnesses_state() never has to look for it */
    bool is_new = !atomic_exchange(&state->is_loaded, true);
    dc_watch before = state->watching, how_much = wanted;
    if (how_much != DC_WATCH_NOTHING || before != DC_WATCH_NOTHING)
        state->watching = watch(runtime, how_much) ? how_much : DC_WATCH_NOTHING;
    if (how_much == DC_WATCH_NOTHING)
        dc_source_refuse(state->why_not, "the witness is turned off");
    if (is_new || state->watching != before)
        tell_changed(runtime);
}

/* A thread that finds another at work leaves its request and goes on. It may be inside a library's
 * constructor, holding the loader's lock that the other needs. */
static void update(const dc_runtime *runtime)
{
    atomic_uint *requests = &witness_of(runtime)->requests;
    if (atomic_fetch_add(requests, 1) > 0)
        return;
    int callers_errno = errno;
    for (unsigned served = 1; served > 0; served = atomic_fetch_sub(requests, served) - served)
        update_alone(runtime);
    errno = callers_errno;
}

void dc_witnesses_listen(const dc_witness_listener *to)
{
    listener = to;
}

void dc_witnesses_start(dc_watch how_much)
{
    was_started = true;
    wanted = how_much;
    is_reporting = how_much != DC_WATCH_NOTHING;
    for (size_t i = 0; i < dc_runtime_count; i++)
        update(&dc_runtimes[i]);
}

void dc_witnesses_stop(void)
{
    is_reporting = false;
}

void dc_witnesses_resume(void)
{
    if (resumed_depth++ > 0)
        return;
    resumed_threads++;
    for (size_t i = 0; i < dc_runtime_count; i++)
        if (witnesses[i].watching == DC_WATCH_SAMPLES && dc_runtimes[i].witness_calls->resume)
            dc_runtimes[i].witness_calls->resume();
}

void dc_witnesses_pause(void)
{
    if (resumed_depth > 0 && --resumed_depth == 0)
        resumed_threads--;
}

dc_witness_state dc_witnesses_state(const dc_runtime *runtime)
{
    const witness *from = witness_of(runtime);
    dc_witness_state state = {
        .is_loaded = from->is_loaded,
        .watching = from->watching,
        .is_virtual = from->is_loaded && dc_virtual_stands_for(runtime->type),
        .missed = from->missed,
        .unread = from->unread,
    };
    if (!state.is_loaded)
        dc_source_refuse(state.why_not, "the program has not loaded %s", runtime->title);
    else if (state.watching == DC_WATCH_NOTHING)
        dc_source_refuse(state.why_not, "%.*s", DC_REASON_SIZE - 1, from->why_not);
    return state;
}

bool dc_witnesses_current(const dc_runtime *runtime, uint32_t *ordinal)
{
    return witness_of(runtime)->watching != DC_WATCH_NOTHING && is_reporting &&
           !witness_of(runtime)->is_entering && runtime->witness_calls->current &&
           runtime->witness_calls->current(ordinal);
}

void dc_source_enter(uint32_t type)
{
    const dc_runtime *runtime = dc_runtime_of_type(type);
    const dc_witness_listener *to = listener;
    if (!to)
        return;
    witness_of(runtime)->is_entering = true;
    dc_watch how_much = to->entered ? to->entered(runtime) : DC_WATCH_NOTHING;
    if (!was_started) {
        wanted = how_much;
        is_reporting = how_much != DC_WATCH_NOTHING;
    }
    update(runtime);
    witness_of(runtime)->is_entering = false;
}

bool dc_source_is_entering(uint32_t type)
{
    return witness_of(dc_runtime_of_type(type))->is_entering;
}

static bool places_process(const dc_work *work)
{
    return work->kind == DC_WORK_LAUNCH || work->kind == DC_WORK_MEMSET;
}

bool dc_source_report(const dc_work *work)
{
    const dc_witness_listener *to = atomic_load_explicit(&listener, memory_order_acquire);
    if (!to || !atomic_load_explicit(&is_reporting, memory_order_relaxed))
        return false;
    if (!atomic_load_explicit(&has_seen_work, memory_order_relaxed) && places_process(work))
        has_seen_work = true;
    if (dc_layered_is_working() && !dc_runtime_of_type(work->type)->is_layered) {
        dc_work beneath = *work;
        beneath.beneath = true;
        to->work(&beneath);
    } else {
        to->work(work);
    }
    return true;
}

bool dc_source_is_resumed(void)
{
    /* The first work shows the placement, and may lie outside every kernel of Kokkos. */
    return !has_seen_work || (dc_source_is_any_resumed() && resumed_depth > 0);
}

bool dc_source_is_any_resumed(void)
{
    return resumed_threads > 0;
}

void dc_source_count_missed(uint32_t type)
{
    witness_of(dc_runtime_of_type(type))->missed++;
}

void dc_source_count_unread(uint32_t type)
{
    witness_of(dc_runtime_of_type(type))->unread++;
}

void dc_source_watch_again(uint32_t type)
{
    if (is_reporting)
        update(dc_runtime_of_type(type));
}

void dc_source_lose(uint32_t type, const char *reason)
{
    const dc_runtime *runtime = dc_runtime_of_type(type);
    dc_source_refuse(witness_of(runtime)->why_not, "%s", reason);
    witness_of(runtime)->watching = DC_WATCH_NOTHING;
    tell_changed(runtime);
}

bool dc_source_refuse(char why_not[DC_REASON_SIZE], const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(why_not, DC_REASON_SIZE, format, arguments);
    va_end(arguments);
    return false;
}
