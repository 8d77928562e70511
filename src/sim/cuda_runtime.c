/* The stand-in libcudart. Like NVIDIA's it works in the driver's current context, and makes device
 * 0's primary context current where there is none. */
#include <cuda_runtime_api.h>
#include <string.h>

#include "src/sim/cuda_private.h"
#include "src/sim/fault.h"
#include "src/sim/launch_syntax.h"

static _Thread_local cudaError_t last_error;

/* The runtime's and the driver's codes agree, as far as the stand-in uses them. */
static cudaError_t remember(int result)
{
    if (result)
        last_error = (cudaError_t)result;
    return (cudaError_t)result;
}

static CUresult start(const char *call)
{
    return sim_fails(call) ? CUDA_ERROR_UNKNOWN : DRIVER(cuInit)(0);
}

static CUresult use_primary_context(int device)
{
    CUcontext context;
    CUresult result = DRIVER(cuDevicePrimaryCtxRetain)(&context, device);
    return result ? result : DRIVER(cuCtxSetCurrent)(context);
}

static CUresult enter(const char *call)
{
    CUcontext context = NULL;
    CUresult result = start(call);
    if (!result)
        result = DRIVER(cuCtxGetCurrent)(&context);
    return result || context ? result : use_primary_context(0);
}

/* The bodies of calls that need no context, and that need one. */
#define WITH_DRIVER(action)                                                                        \
    CUresult ready = start(__func__);                                                              \
    return remember(ready ? (int)ready : (int)(action))
#define IN_CONTEXT(action)                                                                         \
    CUresult ready = enter(__func__);                                                              \
    return remember(ready ? (int)ready : (int)(action))

cudaError_t cudaGetLastError(void)
{
    cudaError_t error = last_error;
    last_error = cudaSuccess;
    return error;
}

const char *cudaGetErrorName(cudaError_t error)
{
    return error == cudaSuccess              ? "cudaSuccess"
           : error == cudaErrorNoDevice      ? "cudaErrorNoDevice"
           : error == cudaErrorInvalidDevice ? "cudaErrorInvalidDevice"
                                             : "cudaErrorUnknown";
}

const char *cudaGetErrorString(cudaError_t error)
{
    return cudaGetErrorName(error);
}

cudaError_t cudaRuntimeGetVersion(int *version)
{
    *version = CUDART_VERSION;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int *count)
{
    WITH_DRIVER(DRIVER(cuDeviceGetCount)(count));
}

static CUresult choose(int device)
{
    int count = 0;
    DRIVER(cuDeviceGetCount)(&count);
    bool misled = device >= 0 && device < count && sim_fault("wrong-current");
    return use_primary_context(misled ? (device + 1) % count : device);
}

cudaError_t cudaSetDevice(int device)
{
    WITH_DRIVER(choose(device));
}

static int current_device(void)
{
    CUdevice device = 0;
    DRIVER(cuCtxGetDevice)(&device);
    return device;
}

cudaError_t cudaGetDevice(int *device)
{
    WITH_DRIVER((*device = current_device(), 0));
}

static CUresult reset(int device)
{
    DRIVER(cuCtxSetCurrent)(NULL);
    CUresult result = DRIVER(cuDevicePrimaryCtxReset)(device);
    return result || device == 0 ? result : use_primary_context(device);
}

cudaError_t cudaDeviceReset(void)
{
    WITH_DRIVER(reset(current_device()));
}

static CUresult describe(struct cudaDeviceProp *properties, int device)
{
    *properties = (struct cudaDeviceProp){.warpSize = 32, .cooperativeLaunch = 1};
    __typeof__(cuDeviceGetAttribute) *get = DRIVER(cuDeviceGetAttribute);
    get(&properties->pciDomainID, CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID, device);
    get(&properties->pciBusID, CU_DEVICE_ATTRIBUTE_PCI_BUS_ID, device);
    get(&properties->pciDeviceID, CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID, device);
    DRIVER(cuDeviceGetName)(properties->name, sizeof properties->name, device);
    return DRIVER(cuDeviceGetUuid_v2)(&properties->uuid, device);
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties, int device)
{
    WITH_DRIVER(describe(properties, device));
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int device)
{
    WITH_DRIVER(DRIVER(cuDeviceGetAttribute)(value, (CUdevice_attribute)attribute, device));
}

cudaError_t cudaDeviceGetPCIBusId(char *text, int size, int device)
{
    WITH_DRIVER(DRIVER(cuDeviceGetPCIBusId)(text, size, device));
}

cudaError_t cudaDeviceSynchronize(void)
{
#if CUDA_VERSION >= 13000
    IN_CONTEXT(DRIVER(cuCtxSynchronize_v2)(NULL));
#else
    IN_CONTEXT(DRIVER(cuCtxSynchronize)());
#endif
}

cudaError_t cudaStreamCreate(cudaStream_t *stream)
{
    IN_CONTEXT(DRIVER(cuStreamCreate)(stream, 0));
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags)
{
    IN_CONTEXT(DRIVER(cuStreamCreate)(stream, flags));
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    IN_CONTEXT(DRIVER(cuStreamDestroy)(stream));
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    IN_CONTEXT(DRIVER(cuStreamSynchronize)(stream));
}

cudaError_t cudaEventCreate(cudaEvent_t *event)
{
    IN_CONTEXT(DRIVER(cuEventCreate)(event, 0));
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    IN_CONTEXT(DRIVER(cuEventRecord)(event, stream));
}

cudaError_t cudaMalloc(void **pointer, size_t size)
{
    CUdeviceptr start = 0;
    CUresult result = enter(__func__);
    if (!result)
        result = DRIVER(cuMemAlloc)(&start, size);
    *pointer = (void *)start;
    return remember(result);
}

cudaError_t cudaMallocAsync(void **pointer, size_t size, cudaStream_t stream)
{
    IN_CONTEXT(DRIVER(cuMemAllocAsync)((CUdeviceptr *)pointer, size, stream));
}

cudaError_t cudaFree(void *pointer)
{
    IN_CONTEXT(DRIVER(cuMemFree)((CUdeviceptr)pointer));
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t size, enum cudaMemcpyKind kind)
{
    (void)kind;
    IN_CONTEXT((memcpy(to, from, size), 0));
}

cudaError_t cudaMemcpyPeer(void *to, int to_device, const void *from, int from_device, size_t size)
{
    CUdevice device;
    if (DRIVER(cuDeviceGet)(&device, to_device) || DRIVER(cuDeviceGet)(&device, from_device))
        return remember(CUDA_ERROR_INVALID_DEVICE);
    return cudaMemcpy(to, from, size, cudaMemcpyDefault);
}

cudaError_t cudaMemset(void *to, int value, size_t size)
{
    IN_CONTEXT(DRIVER(cuMemsetD8)((CUdeviceptr)to, (unsigned char)value, size));
}

cudaError_t cudaMemsetAsync(void *to, int value, size_t size, cudaStream_t stream)
{
    IN_CONTEXT(DRIVER(cuMemsetD8Async)((CUdeviceptr)to, (unsigned char)value, size, stream));
}

static CUresult locate(struct cudaPointerAttributes *attributes, const void *pointer)
{
    *attributes = (struct cudaPointerAttributes){.device = cudaInvalidDeviceId};
    if (!DRIVER(cuPointerGetAttribute)(&attributes->device, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
                                       (CUdeviceptr)pointer)) {
        attributes->type = cudaMemoryTypeDevice;
        attributes->devicePointer = (void *)pointer;
    }
    return CUDA_SUCCESS;
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes, const void *pointer)
{
    WITH_DRIVER(locate(attributes, pointer));
}

#define SHAPE grid.x, grid.y, grid.z, block.x, block.y, block.z, (unsigned)shared

cudaError_t cudaLaunchKernel(const void *stub, dim3 grid, dim3 block, void **arguments,
                             size_t shared, cudaStream_t stream)
{
    sim_kernel kernel = sim_kernel_of(stub);
    IN_CONTEXT(DRIVER(cuLaunchKernel)((CUfunction)&kernel, SHAPE, stream, arguments, NULL));
}

cudaError_t cudaLaunchCooperativeKernel(const void *stub, dim3 grid, dim3 block, void **arguments,
                                        size_t shared, cudaStream_t stream)
{
    sim_kernel kernel = sim_kernel_of(stub);
    IN_CONTEXT(DRIVER(cuLaunchCooperativeKernel)((CUfunction)&kernel, SHAPE, stream, arguments));
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, enum cudaStreamCaptureMode mode)
{
    IN_CONTEXT(DRIVER(cuStreamBeginCapture)(stream, (CUstreamCaptureMode)mode));
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph)
{
    IN_CONTEXT(DRIVER(cuStreamEndCapture)(stream, graph));
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *executable, cudaGraph_t graph,
                                          unsigned long long flags)
{
    IN_CONTEXT(DRIVER(cuGraphInstantiateWithFlags)(executable, graph, flags));
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream)
{
    IN_CONTEXT(DRIVER(cuGraphLaunch)(executable, stream));
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable)
{
    IN_CONTEXT(DRIVER(cuGraphExecDestroy)(executable));
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph)
{
    IN_CONTEXT(DRIVER(cuGraphDestroy)(graph));
}

SIM_LAUNCH_SYNTAX(cuda)

void __cudaRegisterFatBinaryEnd(void **handle)
{
    (void)handle;
}

char __cudaInitModule(void **handle)
{
    (void)handle;
    return 1;
}

cudaError_t __cudaGetKernel(const void **kernel, const void *stub)
{
    *kernel = stub;
    return cudaSuccess;
}

__typeof__(cudaLaunchKernel) __cudaLaunchKernel __attribute__((alias("cudaLaunchKernel")));
