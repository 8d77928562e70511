/* Kokkos's way into libdevcheck.so: each callback becomes an event, and is passed on to the next
 * tool. That tool may ask Kokkos to fence, which comes back in here. */
#include <errno.h>

#include "src/inprocess/checker/core.h"
#include "src/inprocess/checker/settings.h"
#include "src/inprocess/checker/watch.h"
#include "src/inprocess/runtime/witnesses.h"
#include "src/inprocess/tool/chain.h"

/* Written as Kokkos starts. */
static bool has_next_tool, repairs, samples, wants_deep_copies;
static bool only_checks; /* there is neither a next tool nor sampling */

/* What the next tool asks of the GPU is not the program's work. */
void dc_chain_enter_next(void)
{
    dc_checked_thread *thread = dc_core_thread();
    if (thread)
        thread->next_tool_depth++;
}

void dc_chain_leave_next(void)
{
    dc_checked_thread *thread = dc_threads_find();
    if (thread && thread->next_tool_depth > 0)
        thread->next_tool_depth--;
}

#define FORWARD(callback, ...)                                                                     \
    do {                                                                                           \
        if (callback) {                                                                            \
            dc_chain_enter_next();                                                                 \
            (callback)(__VA_ARGS__);                                                               \
            dc_chain_leave_next();                                                                 \
        }                                                                                          \
    } while (0)

static void forward_begin(const char *label, uint32_t devid, uint64_t *id, dc_call call,
                          dc_begin_callback *next)
{
    uint64_t next_id = 0;
    dc_checked_thread *thread = *id == DC_UNSEEN ? dc_threads_find() : NULL;
    if (thread && dc_core_is_interrupted()) {
        thread->passed_through++;
        *id = 0; /* its end comes within the same signal handler */
        FORWARD(next, label, devid, id);
    } else if (*id != DC_UNSEEN && *id != DC_UNTRACKED) { /* or there is nowhere to keep its id */
        FORWARD(next, label, repairs ? dc_core_repair(call, devid) : devid, &next_id);
        dc_core_attach(*id, next_id);
    }
}

/* The usual case of the same, which need not look its thread up again. */
static inline void forward_begin_on(dc_checked_thread *thread, const char *label, uint32_t devid,
                                    uint64_t handle, dc_begin_callback *next)
{
    uint64_t next_id = 0;
    thread->next_tool_depth++;
    next(label, devid, &next_id);
    thread->next_tool_depth--;
    if (!dc_fast_attach(&thread->fast, handle, next_id))
        dc_core_attach(handle, next_id);
}

static bool has_passed_through(void)
{
    dc_checked_thread *thread = dc_threads_find();
    if (!thread || thread->passed_through == 0)
        return false;
    thread->passed_through--;
    return true;
}

static void sample_begin(const char *label, uint32_t devid, uint64_t handle, dc_call call)
{
    dc_checked_thread *thread = dc_threads_find();
    if (thread && handle != DC_UNSEEN && thread->sampling.witnessed == 0 &&
        dc_sampling_chooses(&thread->sampling, call, label ? label : "", devid)) {
        thread->sampling.witnessed = handle;
        dc_witnesses_resume();
    }
}

static void sample_end(uint64_t handle)
{
    dc_checked_thread *thread = dc_threads_find();
    if (thread && handle != 0 && thread->sampling.witnessed == handle) {
        thread->sampling.witnessed = 0;
        dc_witnesses_pause();
    }
}

__attribute__((noinline)) static void begin_in_full(const char *label, uint32_t devid, uint64_t *id,
                                                    dc_call call, dc_begin_callback *next)
{
    dc_checked_thread *thread = dc_threads_find_quickly();
    if (!thread || !label || !dc_fast_begin(&thread->fast, call, label, devid, id, true)) {
        dc_watch_look_for(devid);
        *id = dc_core_feed(&(dc_event){DC_EVENT_BEGIN, call, devid, .label = label}).handle;
    }
    uint64_t handle = *id;
    if (thread && next && !repairs && handle < DC_UNSEEN)
        forward_begin_on(thread, label, devid, handle, next);
    else if (has_next_tool)
        forward_begin(label, devid, id, call, next);
    if (samples)
        sample_begin(label, devid, handle, call);
}

__attribute__((noinline)) static void end_in_full(uint64_t id, dc_call call, dc_end_callback *next)
{
    dc_checked_thread *thread = dc_threads_find_quickly();
    dc_fast_result result = {.was_open = true};
    if (id == DC_UNSEEN)
        return;
    if (samples)
        sample_end(id);
    if (!thread || !dc_fast_end(&thread->fast, call, id, &result.attached))
        result = dc_core_feed(&(dc_event){DC_EVENT_END, call, .handle = id});
    if (result.was_open && thread && next) {
        thread->next_tool_depth++;
        next(result.attached);
        thread->next_tool_depth--;
    } else if (result.was_open) {
        FORWARD(next, result.attached);
    } else if (has_passed_through()) {
        FORWARD(next, id);
    }
}

/* Flattened, so that each export has its own copy with the kind of call folded in. */
#define CHECK_PAIR(name, call)                                                                     \
    __attribute__((flatten)) void kokkosp_begin_##name(const char *label, uint32_t devid,          \
                                                       uint64_t *id)                               \
    {                                                                                              \
        dc_checked_thread *thread = only_checks && label ? dc_threads_find_quickly() : NULL;       \
        if (!thread || !dc_fast_begin(&thread->fast, call, label, devid, id, false))               \
            begin_in_full(label, devid, id, call, dc_next.begin_##name);                           \
    }                                                                                              \
    __attribute__((flatten)) void kokkosp_end_##name(uint64_t id)                                  \
    {                                                                                              \
        dc_checked_thread *thread = only_checks ? dc_threads_find_quickly() : NULL;                \
        if (!thread || !dc_fast_end(&thread->fast, call, id, &(uint64_t){0}))                      \
            end_in_full(id, call, dc_next.end_##name);                                             \
    }

CHECK_PAIR(parallel_for, DC_CALL_FOR)
CHECK_PAIR(parallel_reduce, DC_CALL_REDUCE)
CHECK_PAIR(parallel_scan, DC_CALL_SCAN)
CHECK_PAIR(fence, DC_CALL_FENCE)

void kokkosp_push_profile_region(const char *label)
{
    dc_core_feed(&(dc_event){DC_EVENT_PUSH_REGION, .label = label});
    FORWARD(dc_next.push_profile_region, label);
}

void kokkosp_pop_profile_region(void)
{
    dc_core_feed(&(dc_event){.kind = DC_EVENT_POP_REGION});
    FORWARD(dc_next.pop_profile_region, );
}

/* A View matters only for its label, where a witness finds it on another device. */
static void feed_view(dc_event_kind kind, dc_space *space, const char *label, const void *data,
                      uint64_t size)
{
    char name[sizeof space->name] = "";
    if (!dc_watch_has_witness() || !strncmp(space->name, "Host", sizeof space->name))
        return;
    memcpy(name, space->name, strnlen(space->name, sizeof name - 1));
    dc_core_feed(&(dc_event){kind, .label = label, .value = name, .address = (uintptr_t)data,
                             .number = size});
}

void kokkosp_allocate_data(dc_space space, const char *label, const void *data, uint64_t size)
{
    feed_view(DC_EVENT_ALLOCATE, &space, label, data, size);
    FORWARD(dc_next.allocate_data, space, label, data, size);
}

void kokkosp_deallocate_data(dc_space space, const char *label, const void *data, uint64_t size)
{
    feed_view(DC_EVENT_DEALLOCATE, &space, label, data, size);
    FORWARD(dc_next.deallocate_data, space, label, data, size);
}

void kokkosp_begin_deep_copy(dc_space to_space, const char *to_label, const void *to,
                             dc_space from_space, const char *from_label, const void *from,
                             uint64_t size)
{
    if (wants_deep_copies)
        dc_core_feed(&(dc_event){DC_EVENT_BEGIN_DEEP_COPY, .label = to_label, .value = from_label});
    FORWARD(dc_next.begin_deep_copy, to_space, to_label, to, from_space, from_label, from, size);
}

void kokkosp_end_deep_copy(void)
{
    if (wants_deep_copies)
        dc_core_feed(&(dc_event){.kind = DC_EVENT_END_DEEP_COPY});
    FORWARD(dc_next.end_deep_copy, );
}

void kokkosp_declare_metadata(const char *key, const char *value)
{
    if (key && value)
        dc_core_feed(&(dc_event){DC_EVENT_METADATA, .label = key, .value = value});
    FORWARD(dc_next.declare_metadata, key, value);
}

void kokkosp_request_tool_settings(uint32_t count, dc_tool_settings *settings)
{
    dc_chain_enter_next();
    dc_chain_ask_settings(count, settings);
    dc_chain_leave_next();
}

static void set_up(int load_sequence)
{
    const dc_checker_settings *settings = dc_checker_settings_get();
    has_next_tool = dc_chain_open(load_sequence) != NULL;
    repairs = settings->repair;
    samples = settings->witness == DC_WATCH_SAMPLES;
    wants_deep_copies = settings->forbid_default_instance || settings->trace_limit > 0;
    only_checks = !has_next_tool && !samples;
}

void kokkosp_init_library(int load_sequence, uint64_t version, uint32_t count, void *devices)
{
    static atomic_bool is_set_up;
    int callers_errno = errno;
    if (dc_chain_break_loop())
        return;
    if (!atomic_exchange(&is_set_up, true))
        set_up(load_sequence);
    if (has_next_tool) {
        dc_watch_give_way();
        dc_chain_enter_next();
        dc_chain_start(version, count, devices);
        dc_chain_leave_next();
    }
    dc_watch_start_kokkos(version);
    errno = callers_errno;
}

/* Our verdict first, so that it stands even if the next tool fails. */
void kokkosp_finalize_library(void)
{
    dc_watch_end_kokkos();
    FORWARD(dc_next.finalize_library, );
}
