/* The stand-in libcuda: the calls that take a stream, or imply the default one. It is compiled a
 * second time for per-thread default streams, and cuda.h then gives each call its other name. */
#include "src/sim/cuda/driver.h"
#include "src/sim/model/memory.h"

static sim_stream *find(CUstream handle)
{
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
    handle = handle ? handle : CU_STREAM_PER_THREAD;
#endif
    return sim_stream_find(handle, sim_driver_current());
}

/* Tells the profiler of the node that the work became, if it was captured. */
static int submitted(CUstream handle, int status)
{
    const sim_graph *graph = status ? NULL : find(handle)->capture;
    if (graph)
        sim_driver_trace_node(graph->nodes[graph->count - 1]);
    return status;
}

#define OF_STREAM(handle, expression)                                                              \
    const sim_stream *stream = find(handle);                                                       \
    UNTRACED(stream ? DONE(expression) : SIM_INVALID_HANDLE)

CUresult cuStreamGetCtx(CUstream handle, CUcontext *context)
{
    OF_STREAM(handle, *context = (CUcontext)stream->context);
}

CUresult cuStreamGetId(CUstream handle, unsigned long long *id)
{
    OF_STREAM(handle, *id = stream->id);
}

#if CUDA_VERSION >= 12080
CUresult cuStreamGetDevice(CUstream handle, CUdevice *device)
{
    OF_STREAM(handle, *device = stream->context->ordinal);
}
#endif

CUresult cuStreamGetFlags(CUstream handle, unsigned *flags)
{
    OF_STREAM(handle, *flags = stream->flags);
}

CUresult cuStreamGetPriority(CUstream handle, int *priority)
{
    OF_STREAM(handle, *priority = stream->priority);
}

CUresult cuStreamIsCapturing(CUstream handle, CUstreamCaptureStatus *status)
{
    OF_STREAM(handle, *status = stream->capture ? CU_STREAM_CAPTURE_STATUS_ACTIVE
                                                : CU_STREAM_CAPTURE_STATUS_NONE);
}

CUresult cuStreamSynchronize(CUstream stream)
{
    TRACED(cuStreamSynchronize, sim_stream_wait(find(stream)), stream);
}

CUresult cuStreamQuery(CUstream stream)
{
    TRACED(cuStreamQuery, sim_stream_wait(find(stream)), stream);
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags)
{
    TRACED(cuStreamWaitEvent, sim_stream_wait_event(find(stream), (sim_event *)event), stream,
           event, flags);
}

CUresult cuEventRecord(CUevent event, CUstream stream)
{
    TRACED(cuEventRecord, sim_event_record((sim_event *)event, find(stream)), event, stream);
}

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode)
{
    TRACED(cuStreamBeginCapture, sim_stream_begin_capture(find(stream)), stream, mode);
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph *graph)
{
    TRACED(cuStreamEndCapture, sim_stream_end_capture(find(stream), (sim_graph **)graph), stream,
           graph);
}

CUresult cuMemAllocAsync(CUdeviceptr *pointer, size_t size, CUstream stream)
{
    TRACED(cuMemAllocAsync, sim_memory_allocate_on(find(stream), size, (void **)pointer), pointer,
           size, stream);
}

static int allocate_from(CUmemoryPool pool, size_t size, CUdeviceptr *pointer)
{
    sim_context owner = {.ordinal = (int)((sim_gpu *)pool - sim_visible.gpus)};
    return sim_memory_allocate(&owner, SIM_MEMORY_POOLED, size, (void **)pointer);
}

CUresult cuMemAllocFromPoolAsync(CUdeviceptr *pointer, size_t size, CUmemoryPool pool,
                                 CUstream stream)
{
    TRACED(cuMemAllocFromPoolAsync,
           pool && find(stream) ? allocate_from(pool, size, pointer) : SIM_INVALID_HANDLE, pointer,
           size, pool, stream);
}

CUresult cuMemFreeAsync(CUdeviceptr pointer, CUstream stream)
{
    TRACED(cuMemFreeAsync, sim_memory_free_on(find(stream), (void *)pointer), pointer, stream);
}

CUresult SIM_PREFETCH(CUdeviceptr start, size_t size, CUmemLocation location, unsigned flags,
                      CUstream stream)
{
    TRACED(SIM_PREFETCH, find(stream) ? SIM_OK : SIM_INVALID_HANDLE, start, size, location, flags,
           stream);
}

static int launch(CUstream stream, CUfunction function, sim_extent grid, sim_extent block,
                  size_t shared, void **arguments)
{
    sim_launch work = {sim_kernel_behind(function), grid, block, shared, arguments};
    return submitted(stream, sim_work_launch(find(stream), work));
}

#define SHAPE_PARAMETERS                                                                           \
    unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz, unsigned shared
#define SHAPE gx, gy, gz, bx, by, bz, shared
#define EXTENTS (sim_extent){gx, gy, gz}, (sim_extent){bx, by, bz}, shared

CUresult cuLaunchKernel(CUfunction f, SHAPE_PARAMETERS, CUstream stream, void **arguments,
                        void **extra)
{
    TRACED_LAUNCH(cuLaunchKernel, f, launch(stream, f, EXTENTS, arguments), f, SHAPE, stream,
                  arguments, extra);
}

CUresult cuLaunchCooperativeKernel(CUfunction f, SHAPE_PARAMETERS, CUstream stream,
                                   void **arguments)
{
    TRACED_LAUNCH(cuLaunchCooperativeKernel, f, launch(stream, f, EXTENTS, arguments), f, SHAPE,
                  stream, arguments);
}

CUresult cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction f, void **arguments,
                          void **extra)
{
    sim_extent grid = {config->gridDimX, config->gridDimY, config->gridDimZ};
    sim_extent block = {config->blockDimX, config->blockDimY, config->blockDimZ};
    TRACED_LAUNCH(cuLaunchKernelEx, f,
                  launch(config->hStream, f, grid, block, config->sharedMemBytes, arguments),
                  config, f, arguments, extra);
}

static int submit(CUstream stream, sim_work work)
{
    return submitted(stream, sim_work_submit(find(stream), work));
}

CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void *data)
{
    sim_work work = {SIM_WORK_HOST, .host = {function, data}};
    TRACED(cuLaunchHostFunc, submit(stream, work), stream, function, data);
}

static int call_back(CUstream stream, CUstreamCallback callback, void *data)
{
    int status = sim_stream_wait(find(stream));
    return status ? status : DONE(callback(stream, CUDA_SUCCESS, data));
}

CUresult cuStreamAddCallback(CUstream stream, CUstreamCallback callback, void *data, unsigned flags)
{
    TRACED(cuStreamAddCallback, call_back(stream, callback, data), stream, callback, data, flags);
}

CUresult cuGraphLaunch(CUgraphExec graph, CUstream stream)
{
    TRACED(cuGraphLaunch,
           submitted(stream, sim_work_launch_graph(find(stream), (sim_graph *)graph)), graph,
           stream);
}

CUresult cuGraphUpload(CUgraphExec graph, CUstream stream)
{
    TRACED(cuGraphUpload, graph && find(stream) ? SIM_OK : SIM_INVALID_HANDLE, graph, stream);
}

static int copy(CUstream stream, void *to, const void *from, size_t size)
{
    return submitted(stream, sim_work_copy(find(stream), to, from, size));
}

static int fill(CUstream stream, CUdeviceptr to, uint32_t value, size_t element, size_t width,
                size_t height, size_t pitch)
{
    sim_fill work = {(void *)to, value, element, width, height, pitch};
    return submitted(stream, sim_work_fill(find(stream), work));
}

/* clang-format off */
#define COPIES(call, to_type, from_type) \
    CUresult call(to_type to, from_type from, size_t size) \
    { TRACED(call, copy(NULL, (void *)to, (void *)from, size), to, from, size); }
#define COPIES_ON_STREAM(call, to_type, from_type) \
    CUresult call(to_type to, from_type from, size_t size, CUstream s) \
    { TRACED(call, copy(s, (void *)to, (void *)from, size), to, from, size, s); }
#define MEMSETS(bits, type) \
    CUresult cuMemsetD##bits(CUdeviceptr to, type value, size_t n) \
    { TRACED(cuMemsetD##bits, fill(NULL, to, value, sizeof value, n, 1, 0), to, value, n); } \
    CUresult cuMemsetD##bits##Async(CUdeviceptr to, type value, size_t n, CUstream s) \
    { TRACED(cuMemsetD##bits##Async, fill(s, to, value, sizeof value, n, 1, 0), to, value, n, s); } \
    CUresult cuMemsetD2D##bits(CUdeviceptr to, size_t pitch, type value, size_t w, size_t h) \
    { TRACED(cuMemsetD2D##bits, fill(NULL, to, value, sizeof value, w, h, pitch), \
             to, pitch, value, w, h); } \
    CUresult cuMemsetD2D##bits##Async(CUdeviceptr to, size_t pitch, type value, size_t w, size_t h, \
                                      CUstream s) \
    { TRACED(cuMemsetD2D##bits##Async, fill(s, to, value, sizeof value, w, h, pitch), \
             to, pitch, value, w, h, s); }

COPIES(cuMemcpy, CUdeviceptr, CUdeviceptr)
COPIES(cuMemcpyHtoD, CUdeviceptr, const void *)
COPIES(cuMemcpyDtoH, void *, CUdeviceptr)
COPIES(cuMemcpyDtoD, CUdeviceptr, CUdeviceptr)
COPIES_ON_STREAM(cuMemcpyAsync, CUdeviceptr, CUdeviceptr)
COPIES_ON_STREAM(cuMemcpyHtoDAsync, CUdeviceptr, const void *)
COPIES_ON_STREAM(cuMemcpyDtoHAsync, void *, CUdeviceptr)
COPIES_ON_STREAM(cuMemcpyDtoDAsync, CUdeviceptr, CUdeviceptr)
MEMSETS(8, unsigned char)
MEMSETS(16, unsigned short)
MEMSETS(32, unsigned)
/* clang-format on */

CUresult cuMemcpyPeer(CUdeviceptr to, CUcontext to_context, CUdeviceptr from,
                      CUcontext from_context, size_t size)
{
    TRACED(cuMemcpyPeer, copy(NULL, (void *)to, (void *)from, size), to, to_context, from,
           from_context, size);
}

CUresult cuMemcpyPeerAsync(CUdeviceptr to, CUcontext to_context, CUdeviceptr from,
                           CUcontext from_context, size_t size, CUstream stream)
{
    TRACED(cuMemcpyPeerAsync, copy(stream, (void *)to, (void *)from, size), to, to_context, from,
           from_context, size, stream);
}

CUresult cuMemcpy2D(const CUDA_MEMCPY2D *rows)
{
    TRACED(cuMemcpy2D, submit(NULL, COPY_OF_ROWS(rows)), rows);
}

CUresult cuMemcpy2DUnaligned(const CUDA_MEMCPY2D *rows)
{
    TRACED(cuMemcpy2DUnaligned, submit(NULL, COPY_OF_ROWS(rows)), rows);
}

CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D *rows, CUstream stream)
{
    TRACED(cuMemcpy2DAsync, submit(stream, COPY_OF_ROWS(rows)), rows, stream);
}
