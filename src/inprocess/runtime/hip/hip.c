/* The witness on AMD: what each wrapped call of the HIP runtime means. */
#include "src/inprocess/runtime/hip/hip.h"

#include <pthread.h>

#include "ref/devid.h"
#include "src/inprocess/runtime/awaited.h"
#include "src/inprocess/runtime/hip/code_object.h"
#include "src/inprocess/runtime/memory/graphs.h"
#include "src/inprocess/runtime/memory/memory.h"
#include "src/inprocess/runtime/source.h"

#define LEGACY_STREAM ((hipStream_t)1) /* hipStreamLegacy, from ROCm 6.2 */

static _Atomic dc_watch watching;
static atomic_bool has_captured, was_injected;
static dc_awaited awaited;

static bool watches_state(void)
{
    return watching >= DC_WATCH_SAMPLES;
}

static bool watches_work(void)
{
    switch (atomic_load(&watching)) {
    case DC_WATCH_ALL:
        return true;
    case DC_WATCH_SAMPLES:
        return dc_source_is_resumed();
    case DC_WATCH_PLACEMENT:
        return !dc_awaited_is_done(&awaited);
    default:
        return false;
    }
}

void dc_hip_selected(int device)
{
    dc_awaited_choose(&awaited, device);
}

static bool is_news_for_placement(const dc_work *work)
{
    if (work->kind == DC_WORK_LAUNCH)
        return dc_awaited_launch(&awaited, work->ordinal);
    return (work->kind == DC_WORK_MEMSET || work->kind == DC_WORK_COPY) &&
           !dc_awaited_has_launched_on(&awaited, work->ordinal);
}

/* Only after calls that are slow anyway. */
static void cover_new_libraries(void)
{
    if (watching != DC_WATCH_NOTHING && !dc_imports_catch_up(&dc_hip_imports))
        dc_source_count_missed(DC_TYPE_HIP);
}

static bool place_on(int device, dc_work *work)
{
    work->type = DC_TYPE_HIP;
    work->ordinal = (uint32_t)device;
    if (device < 0 || device >= DC_GPUS_MAX)
        dc_source_count_missed(DC_TYPE_HIP);
    return device >= 0 && device < DC_GPUS_MAX;
}

static bool place_on_current(const dc_hip *hip, dc_work *work)
{
    int device = -1;
    return place_on(hip->current_device(&device) == hipSuccess ? device : -1, work);
}

static bool is_built_in(hipStream_t stream)
{
    return !stream || stream == LEGACY_STREAM || stream == hipStreamPerThread;
}

/* A created stream is known by its address. The built-in ones exist once for each device, or for
 * each device and thread, and get numbers that no such address can have. */
static bool place(const dc_hip *hip, hipStream_t stream, dc_work *work)
{
    if (!is_built_in(stream)) {
        work->stream = (uintptr_t)stream;
        return place_on(hip->stream_device(stream), work);
    }
    if (!place_on_current(hip, work))
        return false;
    work->stream = (stream == hipStreamPerThread ? (uintptr_t)pthread_self() : 1) + work->ordinal;
    work->on_default_stream = true;
    return true;
}

static bool is_being_captured(const dc_hip *hip, hipStream_t stream)
{
    hipStreamCaptureStatus status;
    return has_captured && stream && stream != LEGACY_STREAM &&
           hip->is_capturing(stream, &status) == hipSuccess && status != hipStreamCaptureStatusNone;
}

/* Reports the work unless it is only being captured. True if its memory is worth a look. */
static bool report(const dc_hip *hip, hipStream_t stream, dc_work *work, bool *is_captured)
{
    if (!watches_work() || !(work->kind == DC_WORK_DEVICE_WAIT ? place_on_current(hip, work)
                                                               : place(hip, stream, work)))
        return false;
    *is_captured = is_being_captured(hip, stream);
    bool is_placing = watching == DC_WATCH_PLACEMENT;
    if (!*is_captured && (!is_placing || is_news_for_placement(work)))
        dc_source_report(work);
    return !is_placing;
}

void dc_hip_worked(const dc_hip *hip, dc_work_kind kind, hipStream_t stream)
{
    bool is_captured;
    report(hip, stream, &(dc_work){.kind = kind}, &is_captured);
    if (kind == DC_WORK_STREAM_WAIT || kind == DC_WORK_DEVICE_WAIT)
        cover_new_libraries();
}

/* HIP cannot be asked whether peer access is on. A witness that has come late into a program which
 * may have turned it on takes it to be, wherever it could. */
static bool was_peer_earlier(uint32_t ordinal, uint32_t owner, uint64_t address)
{
    (void)address;
    const dc_hip *hip = dc_hip_first_copy();
    int can = 1;
    if (was_injected || !dc_hip_imports_peer_access())
        return false;
    if (hip->can_access_peer)
        hip->can_access_peer(&can, (int)ordinal, (int)owner);
    return can;
}

typedef struct {
    const dc_hip *hip;
    const void *function;
} kernel;

static void ask_layout(const void *subject, dc_layout *out)
{
    const kernel *of = subject;
    const char *name = of->hip->kernel_name ? of->hip->kernel_name(of->function, NULL) : NULL;
    if (name)
        dc_code_object_layout(of->function, name, out);
}

/* `function` is NULL for a kernel of a module. */
static void read_kernel(const dc_hip *hip, const dc_work *launch, const void *function,
                        dc_kernel_arguments arguments)
{
    if (!dc_allocations_lie_elsewhere(launch->ordinal))
        return;
    /* A library that takes an unloaded one's place is seen only once it has been covered. */
    if (function)
        arguments.layout = dc_layouts_get(function, dc_hip_imports.loads_covered, ask_layout,
                                          &(kernel){hip, function});
    dc_memory_read_kernel(launch, &arguments, was_peer_earlier);
}

void dc_hip_launched(const dc_hip *hip, hipStream_t stream, const void *function, void **values,
                     void **extra)
{
    dc_work work = {.kind = DC_WORK_LAUNCH};
    bool is_captured;
    if (report(hip, stream, &work, &is_captured))
        read_kernel(hip, &work, function,
                    (dc_kernel_arguments){NULL, values, extra, is_captured ? stream : NULL});
}

void dc_hip_launched_graph(const dc_hip *hip, hipStream_t stream, hipGraphExec_t graph)
{
    dc_work work = {.kind = DC_WORK_LAUNCH};
    bool is_captured;
    if (report(hip, stream, &work, &is_captured) && !is_captured)
        dc_memory_read_graph(&work, graph, was_peer_earlier);
}

void dc_hip_added_kernel(const dc_hip *hip, hipGraph_t graph, const hipKernelNodeParams *node)
{
    dc_work work = {.kind = DC_WORK_LAUNCH};
    if (watches_state() && place_on_current(hip, &work))
        read_kernel(hip, &work, node->func,
                    (dc_kernel_arguments){NULL, node->kernelParams, node->extra, graph});
}

void dc_hip_copied(const dc_hip *hip, hipStream_t stream, const void *to, const void *from,
                   size_t size, bool is_from_host)
{
    dc_work work = {.kind = DC_WORK_COPY};
    bool is_captured;
    if (report(hip, stream, &work, &is_captured) && dc_allocations_lie_elsewhere(work.ordinal))
        dc_memory_copied((uintptr_t)to, from, size, is_from_host);
}

void dc_hip_allocated(const dc_hip *hip, void *base, size_t size, dc_memory memory)
{
    dc_work where = {0};
    if (watches_state() && place_on_current(hip, &where))
        dc_memory_allocated(&where, (uintptr_t)base, size, memory, false);
    cover_new_libraries();
}

void dc_hip_allocated_on(const dc_hip *hip, hipStream_t stream, void *base, size_t size)
{
    dc_work where = {0};
    if (watches_state() && !is_being_captured(hip, stream) && place(hip, stream, &where))
        dc_memory_allocated(&where, (uintptr_t)base, size, DC_MEMORY_DEVICE, true);
}

void dc_hip_before_free(const dc_hip *hip, void *base, const hipStream_t *stream)
{
    dc_work where = {0};
    if (!watches_state())
        return;
    if (stream)
        place(hip, *stream, &where);
    dc_memory_freeing((uintptr_t)base, where.stream);
}

void dc_hip_before_reset(const dc_hip *hip)
{
    dc_work where = {0};
    if (watches_state())
        dc_allocations_forget(DC_TYPE_HIP,
                              place_on_current(hip, &where) ? where.ordinal : DC_EVERY_DEVICE);
}

void dc_hip_changed_peer(const dc_hip *hip, int peer, bool is_on)
{
    dc_work work = {.kind = is_on ? DC_WORK_PEER_ON : DC_WORK_PEER_OFF, .peer = (uint32_t)peer};
    if (place_on_current(hip, &work))
        dc_memory_peer_changed(&work, watches_state());
}

void dc_hip_began_capture(hipStream_t stream)
{
    has_captured = true;
    dc_graphs_forget(stream);
}

void dc_hip_ended_capture(hipStream_t stream, const hipGraph_t *graph)
{
    if (graph)
        dc_graphs_copy(stream, *graph);
    dc_graphs_forget(stream);
}

/* Beforehand, since another thread may be given the handle at once. */
void dc_hip_before_destroy(const dc_hip *hip, hipStream_t stream)
{
    int device = watches_state() && !is_built_in(stream) ? hip->stream_device(stream) : -1;
    if (device >= 0)
        dc_source_report(&(dc_work){.kind = DC_WORK_STREAM_GONE,
                                    .type = DC_TYPE_HIP,
                                    .ordinal = (uint32_t)device,
                                    .stream = (uintptr_t)stream});
}

static bool watch(dc_watch how_much, char why_not[DC_REASON_SIZE])
{
    if (how_much != DC_WATCH_NOTHING && !dc_imports_redirect(&dc_hip_imports))
        return dc_source_refuse(why_not,
                                "the system forbids changing the program's table of HIP calls");
    if (how_much != DC_WATCH_NOTHING && !dc_hip_first_copy())
        return dc_source_refuse(why_not, "nothing in the program is linked to a HIP runtime of "
                                         "ROCm 5 or later");
    if (!watches_state() && how_much >= DC_WATCH_SAMPLES)
        dc_memory_forget(DC_TYPE_HIP);
    if (dc_source_is_entering(DC_TYPE_HIP) && how_much != DC_WATCH_NOTHING)
        was_injected = true;
    watching = how_much;
    return true;
}

static bool current(uint32_t *ordinal)
{
    int device = -1;
    if (dc_hip_first_copy()->current_device(&device) != hipSuccess || device < 0)
        return false;
    *ordinal = (uint32_t)device;
    return true;
}

const dc_witness_calls dc_hip_witness = {.watch = watch, .current = current};
