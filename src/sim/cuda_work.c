/* The stand-in libcuda: streams, memory, launches and graphs. */
#include "src/sim/cuda_driver.h"
#include "src/sim/node.h"

static sim_stream *find(CUstream handle)
{
    return sim_stream_find(handle, sim_current());
}

static sim_stream *find_per_thread(CUstream handle)
{
    return find(handle ? handle : CU_STREAM_PER_THREAD);
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags)
{
    (void)flags;
    if (!sim_current())
        return CUDA_ERROR_INVALID_CONTEXT;
    sim_context *context = sim_misplace(sim_current(), sim_device_count(), "wrong-device");
    return sim_stream_create(context, (sim_stream **)stream);
}

CUresult cuStreamDestroy_v2(CUstream stream)
{
    TRACED(cuStreamDestroy_v2, sim_stream_destroy(stream), stream);
}

#define ON_STREAM(handle, action)                                                                  \
    const sim_stream *stream = find(handle);                                                       \
    if (!stream || sim_fails(__func__))                                                            \
        return CUDA_ERROR_INVALID_HANDLE;                                                          \
    (void)(action);                                                                                \
    return CUDA_SUCCESS

CUresult cuStreamGetCtx(CUstream handle, CUcontext *context)
{
    ON_STREAM(handle, *context = (CUcontext)stream->context);
}

CUresult cuStreamGetId(CUstream handle, unsigned long long *id)
{
    ON_STREAM(handle, *id = stream->id);
}

CUresult cuStreamIsCapturing(CUstream handle, CUstreamCaptureStatus *status)
{
    ON_STREAM(handle, *status = stream->capture ? CU_STREAM_CAPTURE_STATUS_ACTIVE
                                                : CU_STREAM_CAPTURE_STATUS_NONE);
}

CUresult cuCtxSynchronize(void)
{
    TRACED_WITH(cuCtxSynchronize, sim_current() ? SIM_OK : SIM_INVALID_CONTEXT, NULL);
}

#if CUDA_VERSION >= 13000
CUresult cuCtxSynchronize_v2(CUcontext context)
{
    TRACED(cuCtxSynchronize_v2, context || sim_current() ? SIM_OK : SIM_INVALID_CONTEXT, context);
}
#endif

CUresult cuMemAlloc(CUdeviceptr *pointer, size_t size)
{
    if (!sim_current())
        return CUDA_ERROR_INVALID_CONTEXT;
    void *start = NULL;
    int result =
        sim_allocate(sim_misplace(sim_current(), sim_device_count(), "wrong-memory"), size, &start);
    *pointer = (CUdeviceptr)start;
    return result;
}

CUresult cuMemFree(CUdeviceptr pointer)
{
    return sim_free((void *)pointer);
}

CUresult cuPointerGetAttribute(void *value, CUpointer_attribute attribute, CUdeviceptr pointer)
{
    sim_context *owner = sim_owner((void *)pointer);
    if (owner && attribute == CU_POINTER_ATTRIBUTE_CONTEXT)
        *(CUcontext *)value = owner->active ? (CUcontext)owner : NULL;
    else if (owner && attribute == CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL)
        *(int *)value = owner->ordinal;
    else
        return CUDA_ERROR_INVALID_VALUE;
    return CUDA_SUCCESS;
}

/* A pool belongs to a device, and to none of its contexts. */
CUresult cuMemAllocAsync(CUdeviceptr *pointer, size_t size, CUstream handle)
{
    static sim_context pools[SIM_GPUS_MAX];
    if (!find(handle))
        return CUDA_ERROR_INVALID_HANDLE;
    int ordinal = find(handle)->context->ordinal;
    void *start = NULL;
    pools[ordinal].ordinal = ordinal;
    int result = sim_allocate(&pools[ordinal], size, &start);
    *pointer = (CUdeviceptr)start;
    return result;
}

/* All work is done at once, so an event need know only its context. */
CUresult cuEventCreate(CUevent *event, unsigned flags)
{
    (void)flags;
    *event = (CUevent)sim_current();
    return *event ? CUDA_SUCCESS : CUDA_ERROR_INVALID_CONTEXT;
}

CUresult cuEventRecord(CUevent event, CUstream handle)
{
    bool belongs = find(handle) && find(handle)->context == (sim_context *)event;
    return belongs ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE;
}

/* A module holds one function, the last that was asked for. */
CUresult cuModuleLoadData(CUmodule *module, const void *image)
{
    (void)image;
    sim_kernel *kernel = calloc(1, sizeof *kernel);
    *module = (CUmodule)kernel;
    return *module ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name)
{
    *(sim_kernel *)module = sim_kernel_named(name);
    *function = (CUfunction)module;
    return CUDA_SUCCESS;
}

CUresult cuModuleUnload(CUmodule module)
{
    free(module);
    return CUDA_SUCCESS;
}

static int launch(sim_stream *stream, CUfunction function, unsigned blocks, void **arguments)
{
    return blocks ? sim_launch(stream, *(sim_kernel *)function, arguments) : SIM_INVALID_VALUE;
}

static int fill_rows(sim_stream *stream, CUdeviceptr to, size_t pitch, uint32_t value, size_t size,
                     size_t width, size_t height)
{
    int result = SIM_OK;
    for (size_t row = 0; row < height && !result; row++)
        result = sim_fill(stream, (char *)to + row * pitch, value, size, width);
    return result;
}

/* Each call has a twin for programs built with per-thread default streams. */
/* clang-format off */
#define SHAPE unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz, \
    unsigned shared
#define MEMSETS(bits, type, sz, ds, on) \
    CUresult cuMemsetD##bits##_v2##ds(CUdeviceptr to, type value, size_t n) \
    { TRACED(cuMemsetD##bits##_v2##ds, fill_rows(on(NULL), to, 0, value, sizeof value, n, 1), \
             to, value, n); } \
    CUresult cuMemsetD##bits##Async##sz(CUdeviceptr to, type value, size_t n, CUstream s) \
    { TRACED(cuMemsetD##bits##Async##sz, fill_rows(on(s), to, 0, value, sizeof value, n, 1), \
             to, value, n, s); } \
    CUresult cuMemsetD2D##bits##_v2##ds(CUdeviceptr to, size_t pitch, type value, size_t w, \
                                        size_t h) \
    { TRACED(cuMemsetD2D##bits##_v2##ds, fill_rows(on(NULL), to, pitch, value, sizeof value, w, h), \
             to, pitch, value, w, h); } \
    CUresult cuMemsetD2D##bits##Async##sz(CUdeviceptr to, size_t pitch, type value, size_t w, \
                                          size_t h, CUstream s) \
    { TRACED(cuMemsetD2D##bits##Async##sz, fill_rows(on(s), to, pitch, value, sizeof value, w, h), \
             to, pitch, value, w, h, s); }
#define STREAM_CALLS(sz, ds, on) \
    CUresult cuLaunchKernel##sz(CUfunction f, SHAPE, CUstream s, void **args, void **extra) \
    { TRACED(cuLaunchKernel##sz, launch(on(s), f, gx, args), \
             f, gx, gy, gz, bx, by, bz, shared, s, args, extra); } \
    CUresult cuLaunchCooperativeKernel##sz(CUfunction f, SHAPE, CUstream s, void **args) \
    { TRACED(cuLaunchCooperativeKernel##sz, launch(on(s), f, gx, args), \
             f, gx, gy, gz, bx, by, bz, shared, s, args); } \
    CUresult cuLaunchKernelEx##sz(const CUlaunchConfig *c, CUfunction f, void **args, void **extra) \
    { TRACED(cuLaunchKernelEx##sz, launch(on(c->hStream), f, c->gridDimX, args), \
             c, f, args, extra); } \
    CUresult cuGraphLaunch##sz(CUgraphExec graph, CUstream s) \
    { TRACED(cuGraphLaunch##sz, sim_graph_launch(on(s), (sim_graph *)graph), graph, s); } \
    CUresult cuStreamSynchronize##sz(CUstream s) \
    { TRACED(cuStreamSynchronize##sz, sim_wait(on(s)), s); } \
    CUresult cuStreamBeginCapture_v2##sz(CUstream s, CUstreamCaptureMode mode) \
    { TRACED(cuStreamBeginCapture_v2##sz, sim_capture_begin(on(s)), s, mode); } \
    MEMSETS(8, unsigned char, sz, ds, on) \
    MEMSETS(16, unsigned short, sz, ds, on) \
    MEMSETS(32, unsigned, sz, ds, on)

STREAM_CALLS(, , find)
STREAM_CALLS(_ptsz, _ptds, find_per_thread)
/* clang-format on */

CUresult cuStreamEndCapture(CUstream stream, CUgraph *graph)
{
    return sim_capture_end(find(stream), (sim_graph **)graph);
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec *executable, CUgraph graph,
                                     unsigned long long flags)
{
    (void)flags;
    *executable = (CUgraphExec)sim_graph_hold((sim_graph *)graph);
    return CUDA_SUCCESS;
}

CUresult cuGraphDestroy(CUgraph graph)
{
    return sim_graph_release((sim_graph *)graph);
}

CUresult cuGraphExecDestroy(CUgraphExec executable)
{
    return sim_graph_release((sim_graph *)executable);
}
