/* The stand-in libcudart: allocations, and whose they are. */
#include <cuda_runtime_api.h>

#include "src/sim/cuda/runtime.h"

/* The driver refuses a size of 0, which here gives NULL. */
#define ALLOCATE(pointer, size, action)                                                            \
    WITH_CONTEXT(!(pointer) ? SIM_INVALID_VALUE                                                    \
                 : (size)   ? (int)(action)                                                        \
                            : (*(pointer) = NULL, SIM_OK))

cudaError_t cudaMalloc(void **pointer, size_t size)
{
    ALLOCATE(pointer, size, DRIVER(cuMemAlloc)((CUdeviceptr *)pointer, size));
}

cudaError_t cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height)
{
    ALLOCATE(pointer, width && height,
             DRIVER(cuMemAllocPitch)((CUdeviceptr *)pointer, pitch, width, height, 4));
}

cudaError_t cudaMallocManaged(void **pointer, size_t size, unsigned flags)
{
    ALLOCATE(pointer, size, DRIVER(cuMemAllocManaged)((CUdeviceptr *)pointer, size, flags));
}

cudaError_t cudaMallocHost(void **pointer, size_t size)
{
    ALLOCATE(pointer, size, DRIVER(cuMemHostAlloc)(pointer, size, 0));
}

cudaError_t cudaHostAlloc(void **pointer, size_t size, unsigned flags)
{
    ALLOCATE(pointer, size, DRIVER(cuMemHostAlloc)(pointer, size, flags));
}

cudaError_t cudaFree(void *pointer)
{
    WITH_CONTEXT(DRIVER(cuMemFree)((CUdeviceptr)pointer));
}

cudaError_t cudaFreeHost(void *pointer)
{
    WITH_CONTEXT(pointer ? DRIVER(cuMemFreeHost)(pointer) : CUDA_SUCCESS);
}

cudaError_t cudaHostRegister(void *start, size_t size, unsigned flags)
{
    WITH_CONTEXT(DRIVER(cuMemHostRegister)(start, size, flags));
}

cudaError_t cudaHostUnregister(void *start)
{
    WITH_CONTEXT(DRIVER(cuMemHostUnregister)(start));
}

cudaError_t cudaHostGetDevicePointer(void **pointer, void *host, unsigned flags)
{
    WITH_CONTEXT(DRIVER(cuMemHostGetDevicePointer)((CUdeviceptr *)pointer, host, flags));
}

cudaError_t cudaMemGetInfo(size_t *left, size_t *total)
{
    WITH_CONTEXT(DRIVER(cuMemGetInfo)(left, total));
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device)
{
    WITH_DRIVER(DRIVER(cuDeviceGetDefaultMemPool)(pool, device));
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *pool, int device)
{
    return cudaDeviceGetDefaultMemPool(pool, device);
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void *value)
{
    WITH_DRIVER(DRIVER(cuMemPoolSetAttribute)(pool, (CUmemPool_attribute)attribute, value));
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const struct cudaMemAccessDesc *devices,
                                 size_t count)
{
    WITH_DRIVER(DRIVER(cuMemPoolSetAccess)(pool, (const CUmemAccessDesc *)devices, count));
}

/* Field by field, since the structure is shorter in CUDA 12. */
static int locate(struct cudaPointerAttributes *out, const void *pointer)
{
    unsigned type = 0, is_managed = 0;
    CUpointer_attribute wanted[] = {
        CU_POINTER_ATTRIBUTE_MEMORY_TYPE,    CU_POINTER_ATTRIBUTE_IS_MANAGED,
        CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, CU_POINTER_ATTRIBUTE_DEVICE_POINTER,
        CU_POINTER_ATTRIBUTE_HOST_POINTER,
    };
    void *values[] = {&type, &is_managed, &out->device, &out->devicePointer, &out->hostPointer};
    int status = DRIVER(cuPointerGetAttributes)(sizeof wanted / sizeof *wanted, wanted, values,
                                                (CUdeviceptr)pointer);
    out->type = is_managed ? cudaMemoryTypeManaged : (enum cudaMemoryType)type;
    if (!type)
        out->hostPointer = (void *)pointer;
    return status;
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes, const void *pointer)
{
    WITH_DRIVER(locate(attributes, pointer));
}

cudaError_t cudaGetSymbolAddress(void **pointer, const void *symbol)
{
    WITH_CONTEXT(DRIVER(cuSimLocateVariable)(sim_variable_of(symbol), 0, 0, pointer));
}

cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol)
{
    const sim_variable *variable = sim_variable_of(symbol);
    WITH_CONTEXT(variable ? (*size = variable->size, SIM_OK) : SIM_INVALID_SYMBOL);
}

/* These two have no form for per-thread default streams. */
static int copy_between(void *to, int to_device, const void *from, int from_device, size_t size,
                        const cudaStream_t *stream)
{
    CUcontext to_context, from_context;
    int status = sim_runtime_primary_context(to_device, &to_context);
    if (status || (status = sim_runtime_primary_context(from_device, &from_context)))
        return status;
    if (!stream)
        return (int)DRIVER(cuMemcpyPeer)((CUdeviceptr)to, to_context, (CUdeviceptr)from,
                                         from_context, size);
    return (int)DRIVER(cuMemcpyPeerAsync)((CUdeviceptr)to, to_context, (CUdeviceptr)from,
                                          from_context, size, *stream);
}

cudaError_t cudaMemcpyPeer(void *to, int to_device, const void *from, int from_device, size_t size)
{
    WITH_CONTEXT(copy_between(to, to_device, from, from_device, size, NULL));
}

cudaError_t cudaMemcpyPeerAsync(void *to, int to_device, const void *from, int from_device,
                                size_t size, cudaStream_t stream)
{
    WITH_CONTEXT(copy_between(to, to_device, from, from_device, size, &stream));
}
