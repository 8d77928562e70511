/* The stand-in libcudart: the calls that take a stream, or imply the default one. It is compiled a
 * second time for per-thread default streams, and the headers then give each call, and each of the
 * driver's, its other name. */
#include <cuda_runtime_api.h>

#include "src/sim/cuda/runtime.h"

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    WITH_CONTEXT(DRIVER(cuStreamSynchronize)(stream));
}

cudaError_t cudaStreamQuery(cudaStream_t stream)
{
    WITH_CONTEXT(DRIVER(cuStreamQuery)(stream));
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned *flags)
{
    WITH_CONTEXT(DRIVER(cuStreamGetFlags)(stream, flags));
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority)
{
    WITH_CONTEXT(DRIVER(cuStreamGetPriority)(stream, priority));
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long *id)
{
    WITH_CONTEXT(DRIVER(cuStreamGetId)(stream, id));
}

static int device_of(cudaStream_t stream, int *device)
{
    CUcontext context;
    int status = DRIVER(cuStreamGetCtx)(stream, &context);
    return status ? status : (int)DRIVER(cuSimContextDevice)(context, device);
}

#undef cudaStreamGetDevice /* which headers before CUDA 12.8 lack */
cudaError_t SIM_STREAM_FORM(cudaStreamGetDevice)(cudaStream_t stream, int *device)
{
    WITH_CONTEXT(device_of(stream, device));
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags)
{
    WITH_CONTEXT(DRIVER(cuStreamWaitEvent)(stream, event, flags));
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    WITH_CONTEXT(DRIVER(cuEventRecord)(event, stream));
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags)
{
    (void)flags;
    return cudaEventRecord(event, stream);
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, enum cudaStreamCaptureMode mode)
{
    WITH_CONTEXT(DRIVER(cuStreamBeginCapture)(stream, (CUstreamCaptureMode)mode));
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph)
{
    WITH_CONTEXT(DRIVER(cuStreamEndCapture)(stream, graph));
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, enum cudaStreamCaptureStatus *status)
{
    WITH_CONTEXT(DRIVER(cuStreamIsCapturing)(stream, (CUstreamCaptureStatus *)status));
}

cudaError_t cudaMallocAsync(void **pointer, size_t size, cudaStream_t stream)
{
    WITH_CONTEXT(DRIVER(cuMemAllocAsync)((CUdeviceptr *)pointer, size, stream));
}

cudaError_t cudaMallocFromPoolAsync(void **pointer, size_t size, cudaMemPool_t pool,
                                    cudaStream_t stream)
{
    WITH_CONTEXT(DRIVER(cuMemAllocFromPoolAsync)((CUdeviceptr *)pointer, size, pool, stream));
}

cudaError_t cudaFreeAsync(void *pointer, cudaStream_t stream)
{
    WITH_CONTEXT(DRIVER(cuMemFreeAsync)((CUdeviceptr)pointer, stream));
}

static int copy(void *to, const void *from, size_t size, enum cudaMemcpyKind kind)
{
    CUdeviceptr target = (CUdeviceptr)to, source = (CUdeviceptr)from;
    if (size == 0)
        return SIM_OK;
    switch (kind) {
    case cudaMemcpyHostToDevice:
        return (int)DRIVER(cuMemcpyHtoD)(target, from, size);
    case cudaMemcpyDeviceToHost:
        return (int)DRIVER(cuMemcpyDtoH)(to, source, size);
    case cudaMemcpyDeviceToDevice:
        return (int)DRIVER(cuMemcpyDtoD)(target, source, size);
    default:
        return (int)DRIVER(cuMemcpy)(target, source, size);
    }
}

static int copy_on(cudaStream_t stream, void *to, const void *from, size_t size,
                   enum cudaMemcpyKind kind)
{
    CUdeviceptr target = (CUdeviceptr)to, source = (CUdeviceptr)from;
    if (size == 0)
        return SIM_OK;
    switch (kind) {
    case cudaMemcpyHostToDevice:
        return (int)DRIVER(cuMemcpyHtoDAsync)(target, from, size, stream);
    case cudaMemcpyDeviceToHost:
        return (int)DRIVER(cuMemcpyDtoHAsync)(to, source, size, stream);
    case cudaMemcpyDeviceToDevice:
        return (int)DRIVER(cuMemcpyDtoDAsync)(target, source, size, stream);
    default:
        return (int)DRIVER(cuMemcpyAsync)(target, source, size, stream);
    }
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t size, enum cudaMemcpyKind kind)
{
    WITH_CONTEXT(copy(to, from, size, kind));
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size, enum cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    WITH_CONTEXT(copy_on(stream, to, from, size, kind));
}

/* The body of a copy, whose action finds the symbol's address in `at`. */
#define WITH_SYMBOL(action)                                                                        \
    void *at = NULL;                                                                               \
    int status = sim_runtime_enter(__func__);                                                      \
    if (!status)                                                                                   \
        status = DRIVER(cuSimLocateVariable)(sim_variable_of(symbol), offset, size, &at);          \
    return sim_runtime_result(status ? status : (action))

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t size, size_t offset,
                               enum cudaMemcpyKind kind)
{
    WITH_SYMBOL(copy(at, from, size, kind));
}

cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t size, size_t offset,
                                 enum cudaMemcpyKind kind)
{
    WITH_SYMBOL(copy(to, at, size, kind));
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t size,
                                    size_t offset, enum cudaMemcpyKind kind, cudaStream_t stream)
{
    WITH_SYMBOL(copy_on(stream, at, from, size, kind));
}

cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t size, size_t offset,
                                      enum cudaMemcpyKind kind, cudaStream_t stream)
{
    WITH_SYMBOL(copy_on(stream, to, at, size, kind));
}

static CUDA_MEMCPY2D rows_of(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                             size_t width, size_t height, enum cudaMemcpyKind kind)
{
    CUDA_MEMCPY2D rows = {.srcMemoryType = CU_MEMORYTYPE_UNIFIED,
                          .srcHost = from,
                          .srcDevice = (CUdeviceptr)from,
                          .srcPitch = from_pitch,
                          .dstMemoryType = CU_MEMORYTYPE_UNIFIED,
                          .dstHost = to,
                          .dstDevice = (CUdeviceptr)to,
                          .dstPitch = to_pitch,
                          .WidthInBytes = width,
                          .Height = height};
    if (kind != cudaMemcpyDefault) {
        bool from_host = kind == cudaMemcpyHostToHost || kind == cudaMemcpyHostToDevice;
        bool to_host = kind == cudaMemcpyHostToHost || kind == cudaMemcpyDeviceToHost;
        rows.srcMemoryType = from_host ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
        rows.dstMemoryType = to_host ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
    }
    return rows;
}

cudaError_t cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                         size_t width, size_t height, enum cudaMemcpyKind kind)
{
    CUDA_MEMCPY2D rows = rows_of(to, to_pitch, from, from_pitch, width, height, kind);
    WITH_CONTEXT(DRIVER(cuMemcpy2DUnaligned)(&rows));
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                              size_t width, size_t height, enum cudaMemcpyKind kind,
                              cudaStream_t stream)
{
    CUDA_MEMCPY2D rows = rows_of(to, to_pitch, from, from_pitch, width, height, kind);
    WITH_CONTEXT(DRIVER(cuMemcpy2DAsync)(&rows, stream));
}

cudaError_t cudaMemset(void *to, int value, size_t size)
{
    WITH_CONTEXT(size ? DRIVER(cuMemsetD8)((CUdeviceptr)to, (unsigned char)value, size) : 0);
}

cudaError_t cudaMemsetAsync(void *to, int value, size_t size, cudaStream_t stream)
{
    WITH_CONTEXT(size ? DRIVER(cuMemsetD8Async)((CUdeviceptr)to, (unsigned char)value, size, stream)
                      : 0);
}

cudaError_t cudaMemset2D(void *to, size_t pitch, int value, size_t width, size_t height)
{
    WITH_CONTEXT(DRIVER(cuMemsetD2D8)((CUdeviceptr)to, pitch, (unsigned char)value, width, height));
}

cudaError_t cudaMemset2DAsync(void *to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream)
{
    WITH_CONTEXT(DRIVER(cuMemsetD2D8Async)((CUdeviceptr)to, pitch, (unsigned char)value, width,
                                           height, stream));
}

#define LAUNCH(action) WITH_CONTEXT(sim_runtime_launch_status(action))
#define FUNCTION(stub) ((CUfunction)sim_kernel_of(stub))
#define SHAPE(grid, block) (grid).x, (grid).y, (grid).z, (block).x, (block).y, (block).z

cudaError_t cudaLaunchKernel(const void *stub, dim3 grid, dim3 block, void **arguments,
                             size_t shared, cudaStream_t stream)
{
    LAUNCH(DRIVER(cuLaunchKernel)(FUNCTION(stub), SHAPE(grid, block), (unsigned)shared, stream,
                                  arguments, NULL));
}

/* What <<<...>>> calls from CUDA 13 on. */
cudaError_t SIM_STREAM_FORM(__cudaLaunchKernel)(cudaKernel_t kernel, dim3 grid, dim3 block,
                                                void **arguments, size_t shared,
                                                cudaStream_t stream)
{
    return cudaLaunchKernel(kernel, grid, block, arguments, shared, stream);
}

cudaError_t cudaLaunchCooperativeKernel(const void *stub, dim3 grid, dim3 block, void **arguments,
                                        size_t shared, cudaStream_t stream)
{
    LAUNCH(DRIVER(cuLaunchCooperativeKernel)(FUNCTION(stub), SHAPE(grid, block), (unsigned)shared,
                                             stream, arguments));
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *stub,
                                void **arguments)
{
    CUlaunchConfig converted = {SHAPE(config->gridDim, config->blockDim),
                                (unsigned)config->dynamicSmemBytes, config->stream,
                                (CUlaunchAttribute *)config->attrs, config->numAttrs};
    LAUNCH(DRIVER(cuLaunchKernelEx)(&converted, FUNCTION(stub), arguments, NULL));
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *data)
{
    WITH_CONTEXT(DRIVER(cuLaunchHostFunc)(stream, function, data));
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void *data,
                                  unsigned flags)
{
    WITH_CONTEXT(
        DRIVER(cuStreamAddCallback)(stream, (CUstreamCallback)(void *)callback, data, flags));
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream)
{
    WITH_CONTEXT(DRIVER(cuGraphLaunch)(executable, stream));
}

cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream)
{
    WITH_CONTEXT(DRIVER(cuGraphUpload)(executable, stream));
}
