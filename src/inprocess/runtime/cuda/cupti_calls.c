#include <stdatomic.h>
#include <stddef.h>

#include "ref/devid.h"
#include "src/inprocess/runtime/cuda/cupti.h"
#include "src/inprocess/runtime/memory/graphs.h"
#include "src/inprocess/runtime/memory/memory.h"
#include "src/inprocess/runtime/source.h"

/* A call's twin for per-thread default streams has the same parameters. */
typedef struct {
    const void *parameters;
    CUcontext context;
    CUstream stream; /* never 0 */
    bool is_captured;
    dc_work work; /* its type, device and stream */
} call;

typedef enum {
    ON_NO_DEVICE,
    ON_CURRENT_DEVICE,
    ON_DEFAULT_STREAM,
    ON_STREAM_ARGUMENT,
    ON_STREAM_IN_CONFIG,
} call_place;

typedef struct {
    uint8_t group, kind, place;
    uint8_t stream_offset; /* within the parameters */
    bool per_thread;       /* stream 0 is the thread's own, not the legacy one */
    bool comes_first;      /* `follow` is called before the call, and not after it has succeeded */
    void (*follow)(const call *made);
} watched_call;

/* The driver makes a graph's node on the thread whose work it captures. Until it first does, no
 * call pays for looking. */
static atomic_bool has_made_nodes;
static _Thread_local bool made_node;

static void read_kernel(const call *made, const void *function, void **values, void **extra)
{
    if (dc_allocations_lie_elsewhere(made->work.ordinal))
        dc_cupti_read_kernel(&made->work,
                             &(dc_cupti_kernel){made->context, function, values, extra,
                                                made->is_captured ? made->stream : NULL});
}

static void launched(const call *made)
{
    const cuLaunchKernel_params *given = made->parameters;
    read_kernel(made, given->f, given->kernelParams, given->extra);
}

static void launched_extended(const call *made)
{
    const cuLaunchKernelEx_params *given = made->parameters;
    read_kernel(made, given->f, given->kernelParams, given->extra);
}

static void launched_cooperative(const call *made)
{
    const cuLaunchCooperativeKernel_params *given = made->parameters;
    read_kernel(made, given->f, given->kernelParams, NULL);
}

static void launched_graph(const call *made)
{
    if (!made->is_captured)
        dc_cupti_read_graph(&made->work, ((const cuGraphLaunch_params *)made->parameters)->hGraph);
}

static void copied(const call *made)
{
    const cuMemcpy_params *given = made->parameters;
    if (dc_allocations_lie_elsewhere(made->work.ordinal))
        dc_memory_copied(given->dst, (const void *)given->src, given->ByteCount, false);
}

static void copied_from_host(const call *made)
{
    const cuMemcpyHtoD_v2_params *given = made->parameters;
    if (dc_allocations_lie_elsewhere(made->work.ordinal))
        dc_memory_copied(given->dstDevice, given->srcHost, given->ByteCount, true);
}

/* All but the pitched kind begin with the address and the size. */
static void allocated(const call *made, dc_memory memory, bool is_pooled)
{
    const cuMemAlloc_v2_params *given = made->parameters;
    if (!made->is_captured)
        dc_memory_allocated(&made->work, *given->dptr, given->bytesize, memory, is_pooled);
}

static void allocated_plain(const call *made)
{
    allocated(made, DC_MEMORY_DEVICE, false);
}

static void allocated_pooled(const call *made)
{
    allocated(made, DC_MEMORY_DEVICE, true);
}

static void allocated_managed(const call *made)
{
    allocated(made, DC_MEMORY_MANAGED, false);
}

static void allocated_pinned(const call *made)
{
    const cuMemAllocHost_v2_params *given = made->parameters;
    dc_memory_allocated(&made->work, (uintptr_t)*given->pp, given->bytesize, DC_MEMORY_PINNED,
                        false);
}

static void allocated_pitched(const call *made)
{
    const cuMemAllocPitch_v2_params *given = made->parameters;
    dc_memory_allocated(&made->work, *given->dptr, *given->pPitch * given->Height, DC_MEMORY_DEVICE,
                        false);
}

static void freeing(const call *made)
{
    dc_memory_freeing(((const cuMemFree_v2_params *)made->parameters)->dptr, made->work.stream);
}

static void freeing_pinned(const call *made)
{
    dc_memory_freeing((uintptr_t)((const cuMemFreeHost_params *)made->parameters)->p, 0);
}

static void changed_peer(const call *made)
{
    dc_work work = made->work;
    const cuCtxDisablePeerAccess_params *given = made->parameters;
    if (dc_cupti_place_context(given->peerContext, &work.peer))
        dc_memory_peer_changed(&work, true);
    else
        dc_source_count_missed(DC_TYPE_CUDA);
}

static void shared_pool(const call *made)
{
    const cuMemPoolSetAccess_params *given = made->parameters;
    for (size_t i = 0; i < given->count; i++)
        if (given->map[i].location.type == CU_MEM_LOCATION_TYPE_DEVICE && given->map[i].flags)
            dc_memory_share_pools((uint32_t)given->map[i].location.id);
}

static void waited_for_device(const call *made)
{
    dc_source_report(&made->work);
}

static void waited_for_context(const call *made)
{
    CUcontext given = *(const CUcontext *)made->parameters;
    dc_work work = made->work;
    if (dc_cupti_place_context(given ? given : made->context, &work.ordinal))
        dc_source_report(&work);
    else
        dc_source_count_missed(DC_TYPE_CUDA);
}

/* A node runs in the context that it names, or else in the one that was current. */
static void added_kernel(const call *made)
{
    const cuGraphAddKernelNode_v2_params *given = made->parameters;
    const CUDA_KERNEL_NODE_PARAMS *node = given->nodeParams;
    dc_cupti_kernel kernel = {node->ctx && !node->func ? node->ctx : made->context,
                              node->func ? (const void *)node->func : node->kern,
                              node->kernelParams, node->extra, given->hGraph};
    dc_work work = made->work;
    if (dc_cupti_place_context(kernel.context, &work.ordinal) &&
        dc_allocations_lie_elsewhere(work.ordinal))
        dc_cupti_read_kernel(&work, &kernel);
}

static void began_capture(const call *made)
{
    dc_graphs_forget(made->stream);
}

static void ended_capture(const call *made)
{
    const cuStreamEndCapture_params *given = made->parameters;
    if (given->phGraph)
        dc_graphs_copy(made->stream, *given->phGraph);
    dc_graphs_forget(made->stream);
}

static void instantiated(const call *made)
{
    const cuGraphInstantiateWithFlags_params *given = made->parameters;
    dc_graphs_copy(given->hGraph, *given->phGraphExec);
}

static void updated(const call *made)
{
    const cuGraphExecUpdate_v2_params *given = made->parameters;
    dc_graphs_copy(given->hGraph, given->hGraphExec);
}

static void destroying_graph(const call *made)
{
    dc_graphs_forget(*(const void *const *)made->parameters);
}

static void changed_node(const call *made)
{
    (void)made;
    dc_memory_graphs_changed(DC_TYPE_CUDA);
}

static void unloading(const call *made)
{
    (void)made;
    dc_cupti_forget_kernels();
}

/* Callback ids never change, and a program may run on a newer CUDA than this was built with. */
enum {
    GRAPH_NODE_SET_PARAMS = 713,
    GRAPH_EXEC_NODE_SET_PARAMS = 714,
    CTX_SYNCHRONIZE_V2 = 800
};

/* clang-format off */
#define ID(name) CUPTI_DRIVER_TRACE_CBID_##name
#define ON_STREAM(name, group, kind, first, follow) \
    [ID(name)] = {group, kind, ON_STREAM_ARGUMENT, offsetof(name##_params, hStream), false, first, \
                  follow}, \
    [ID(name##_ptsz)] = {group, kind, ON_STREAM_ARGUMENT, offsetof(name##_ptsz_params, hStream), \
                         true, first, follow}
#define WORK(name, kind, follow) ON_STREAM(name, DC_CUPTI_WORK, kind, false, follow)
#define BLOCKING(name, kind, follow) \
    [ID(name)] = {DC_CUPTI_WORK, kind, ON_DEFAULT_STREAM, 0, false, false, follow}, \
    [ID(name##_ptds)] = {DC_CUPTI_WORK, kind, ON_DEFAULT_STREAM, 0, true, false, follow}
#define MEMSET(name) WORK(name##Async, DC_WORK_MEMSET, NULL), BLOCKING(name##_v2, DC_WORK_MEMSET, NULL)
#define COPY(name, version, follow) \
    WORK(name##Async##version, DC_WORK_COPY, follow), BLOCKING(name##version, DC_WORK_COPY, follow)
#define AFTER(id, where, function) \
    [id] = {.group = DC_CUPTI_STATE, .place = (where), .follow = (function)}
#define BEFORE(id, function) \
    [id] = {.group = DC_CUPTI_STATE, .comes_first = true, .follow = (function)}

static const watched_call calls[DC_CUPTI_CALL_LIMIT] = {
    WORK(cuLaunchKernel, DC_WORK_LAUNCH, launched),
    WORK(cuLaunchCooperativeKernel, DC_WORK_LAUNCH, launched_cooperative),
    WORK(cuGraphLaunch, DC_WORK_LAUNCH, launched_graph),
    [ID(cuLaunchKernelEx)] =
        {DC_CUPTI_WORK, DC_WORK_LAUNCH, ON_STREAM_IN_CONFIG, 0, false, false, launched_extended},
    [ID(cuLaunchKernelEx_ptsz)] =
        {DC_CUPTI_WORK, DC_WORK_LAUNCH, ON_STREAM_IN_CONFIG, 0, true, false, launched_extended},

    MEMSET(cuMemsetD8), MEMSET(cuMemsetD16), MEMSET(cuMemsetD32),
    MEMSET(cuMemsetD2D8), MEMSET(cuMemsetD2D16), MEMSET(cuMemsetD2D32),

    COPY(cuMemcpy, , copied), COPY(cuMemcpyHtoD, _v2, copied_from_host),
    COPY(cuMemcpyDtoH, _v2, NULL), COPY(cuMemcpyDtoD, _v2, NULL),
    COPY(cuMemcpy2D, _v2, NULL), COPY(cuMemcpy3D, _v2, NULL),
    COPY(cuMemcpyPeer, , NULL), COPY(cuMemcpy3DPeer, , NULL),
    BLOCKING(cuMemcpy2DUnaligned_v2, DC_WORK_COPY, NULL),

    ON_STREAM(cuStreamSynchronize, DC_CUPTI_WAIT, DC_WORK_STREAM_WAIT, false, NULL),
    [ID(cuCtxSynchronize)] =
        {DC_CUPTI_WAIT, DC_WORK_DEVICE_WAIT, ON_CURRENT_DEVICE, .follow = waited_for_device},
    [CTX_SYNCHRONIZE_V2] = {DC_CUPTI_WAIT, DC_WORK_DEVICE_WAIT, .follow = waited_for_context},

    AFTER(ID(cuMemAlloc_v2), ON_CURRENT_DEVICE, allocated_plain),
    AFTER(ID(cuMemAllocPitch_v2), ON_CURRENT_DEVICE, allocated_pitched),
    AFTER(ID(cuMemAllocManaged), ON_CURRENT_DEVICE, allocated_managed),
    AFTER(ID(cuMemAllocHost_v2), ON_CURRENT_DEVICE, allocated_pinned),
    AFTER(ID(cuMemHostAlloc), ON_CURRENT_DEVICE, allocated_pinned),
    ON_STREAM(cuMemAllocAsync, DC_CUPTI_STATE, 0, false, allocated_pooled),
    BEFORE(ID(cuMemFree_v2), freeing),
    BEFORE(ID(cuMemFreeHost), freeing_pinned),
    ON_STREAM(cuMemFreeAsync, DC_CUPTI_STATE, 0, true, freeing),

    [ID(cuCtxEnablePeerAccess)] =
        {DC_CUPTI_STATE, DC_WORK_PEER_ON, ON_CURRENT_DEVICE, .follow = changed_peer},
    [ID(cuCtxDisablePeerAccess)] =
        {DC_CUPTI_STATE, DC_WORK_PEER_OFF, ON_CURRENT_DEVICE, .follow = changed_peer},
    AFTER(ID(cuMemPoolSetAccess), ON_NO_DEVICE, shared_pool),

    AFTER(ID(cuGraphAddKernelNode_v2), ON_NO_DEVICE, added_kernel),
    ON_STREAM(cuStreamBeginCapture_v2, DC_CUPTI_STATE, 0, false, began_capture),
    ON_STREAM(cuStreamEndCapture, DC_CUPTI_STATE, 0, false, ended_capture),
    AFTER(ID(cuGraphInstantiate_v2), ON_NO_DEVICE, instantiated),
    AFTER(ID(cuGraphInstantiateWithFlags), ON_NO_DEVICE, instantiated),
    AFTER(ID(cuGraphInstantiateWithParams), ON_NO_DEVICE, instantiated),
    AFTER(ID(cuGraphInstantiateWithParams_ptsz), ON_NO_DEVICE, instantiated),
    AFTER(ID(cuGraphExecUpdate_v2), ON_NO_DEVICE, updated),
    BEFORE(ID(cuGraphDestroy), destroying_graph),
    BEFORE(ID(cuGraphExecDestroy), destroying_graph),
    AFTER(ID(cuGraphKernelNodeSetParams_v2), ON_NO_DEVICE, changed_node),
    AFTER(ID(cuGraphExecKernelNodeSetParams_v2), ON_NO_DEVICE, changed_node),
    AFTER(ID(cuGraphDestroyNode), ON_NO_DEVICE, changed_node),
    AFTER(ID(cuGraphNodeSetEnabled), ON_NO_DEVICE, changed_node),
    AFTER(GRAPH_NODE_SET_PARAMS, ON_NO_DEVICE, changed_node),
    AFTER(GRAPH_EXEC_NODE_SET_PARAMS, ON_NO_DEVICE, changed_node),

    BEFORE(ID(cuModuleUnload), unloading),
    BEFORE(ID(cuLibraryUnload), unloading),
};
/* clang-format on */

dc_cupti_group dc_cupti_group_of(CUpti_CallbackId id)
{
    return calls[id].group;
}

static CUstream stream_of(const watched_call *row, const char *parameters)
{
    CUstream stream = NULL;
    if (row->place == ON_STREAM_ARGUMENT)
        stream = *(const CUstream *)(parameters + row->stream_offset);
    else if (row->place == ON_STREAM_IN_CONFIG)
        stream = ((const cuLaunchKernelEx_params *)parameters)->config->hStream;
    if (stream)
        return stream;
    return row->per_thread ? CU_STREAM_PER_THREAD : CU_STREAM_LEGACY;
}

/* By the stream's own context: a thread may wait on, or launch into, another device's stream. */
static bool place(const watched_call *row, const CUpti_CallbackData *data, call *out)
{
    *out = (call){.parameters = data->functionParams, .context = data->context};
    bool is_placed = true;
    if (row->place == ON_CURRENT_DEVICE) {
        is_placed = dc_cupti_place_context(data->context, &out->work.ordinal);
    } else if (row->place != ON_NO_DEVICE) {
        out->stream = stream_of(row, data->functionParams);
        is_placed = dc_cupti_place_stream(data->context, out->stream, &out->work);
    }
    out->work.type = DC_TYPE_CUDA;
    out->work.kind = row->kind;
    return is_placed;
}

void dc_cupti_node_created(void)
{
    has_made_nodes = true;
    made_node = true;
}

void dc_cupti_before_call(CUpti_CallbackId id, const CUpti_CallbackData *data)
{
    if (atomic_load_explicit(&has_made_nodes, memory_order_relaxed))
        made_node = false;
    if (calls[id].comes_first) {
        call made;
        place(&calls[id], data, &made);
        calls[id].follow(&made);
    }
}

bool dc_cupti_after_call(CUpti_CallbackId id, const CUpti_CallbackData *data, dc_work *reported)
{
    const watched_call *row = &calls[id];
    call made;
    if (row->comes_first || *(const CUresult *)data->functionReturnValue != CUDA_SUCCESS)
        return false;
    if (!place(row, data, &made)) {
        dc_source_count_missed(DC_TYPE_CUDA);
        return false;
    }
    made.is_captured = atomic_load_explicit(&has_made_nodes, memory_order_relaxed) && made_node;
    bool is_work = made.stream && row->group != DC_CUPTI_STATE && !made.is_captured;
    if (is_work)
        dc_source_report(&made.work);
    if (row->follow)
        row->follow(&made);
    if (reported)
        *reported = made.work;
    return is_work;
}
