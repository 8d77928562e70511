/* The runtime's calls on memory and streams that take or give a device. */
#include <stdint.h>

#include "src/inprocess/runtime/memory/allocations.h"
#include "src/inprocess/runtime/virtual.h"
#include "src/inprocess/virtual/devices.h"
#include "src/inprocess/virtual/real_runtime.h"

/* Defines a call, and its twin for programs built with per-thread default streams. */
#define WITH_TWIN(define, name) define(name) define(name##_ptsz)

#define REAL_OWNER DC_VIRTUAL_GPUS_MAX /* a device whose ordinal the runtime gives rightly */

static int stream_device(cudaStream_t stream, int otherwise)
{
    CUcontext context;
    if (!dc_devices_start() || dc_real_driver()->cuStreamGetCtx(stream, &context))
        return otherwise;
    int ordinal = devcheck_virtual_ordinal_of(context);
    return ordinal < 0 ? otherwise : ordinal;
}

/* Memory from a stream-ordered pool belongs to no context, so its device is kept here. */
static void remember_pooled(const void *start, size_t size, int ordinal)
{
    uint32_t owner = ordinal < 0 ? REAL_OWNER : (uint32_t)ordinal;
    dc_allocations_add(
        &(dc_memory_block){.base = (uintptr_t)start, .size = size, .ordinal = owner});
}

static int pool_owner(const void *pointer)
{
    dc_memory_block found;
    return dc_allocations_find((uintptr_t)pointer, &found) && found.ordinal != REAL_OWNER
               ? (int)found.ordinal
               : -1;
}

static int memory_device(const void *pointer, int otherwise)
{
    CUcontext context = NULL;
    dc_real_driver()->cuPointerGetAttribute(&context, CU_POINTER_ATTRIBUTE_CONTEXT,
                                            (CUdeviceptr)pointer);
    int ordinal = context ? devcheck_virtual_ordinal_of(context) : pool_owner(pointer);
    return ordinal < 0 ? otherwise : ordinal;
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes, const void *ptr)
{
    cudaError_t error = REAL(cudaPointerGetAttributes, attributes, ptr);
    if (!error && attributes->type != cudaMemoryTypeUnregistered && dc_devices_start())
        attributes->device = memory_device(ptr, attributes->device);
    return error;
}

#define STREAM_GET_DEVICE(name)                                                                    \
    cudaError_t name(cudaStream_t hStream, int *device)                                            \
    {                                                                                              \
        cudaError_t error = REAL(name, hStream, device);                                           \
        if (!error)                                                                                \
            *device = stream_device(hStream, *device);                                             \
        return error;                                                                              \
    }
WITH_TWIN(STREAM_GET_DEVICE, cudaStreamGetDevice)

#define MALLOC_ASYNC(name)                                                                         \
    cudaError_t name(void **devPtr, size_t size, cudaStream_t hStream)                             \
    {                                                                                              \
        cudaError_t error = REAL(name, devPtr, size, hStream);                                     \
        if (!error)                                                                                \
            remember_pooled(*devPtr, size, stream_device(hStream, -1));                            \
        return error;                                                                              \
    }
WITH_TWIN(MALLOC_ASYNC, cudaMallocAsync)

/* These need no help. But a program that never names a device starts with one of them, and only a
 * call that comes through here shows that its runtime is within reach. */
cudaError_t cudaMalloc(void **devPtr, size_t size)
{
    dc_devices_start();
    return REAL(cudaMalloc, devPtr, size);
}

cudaError_t cudaMallocManaged(void **devPtr, size_t size, unsigned flags)
{
    dc_devices_start();
    return REAL(cudaMallocManaged, devPtr, size, flags);
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *memPool, int device)
{
    return REAL(cudaDeviceGetDefaultMemPool, memPool, dc_device_real(device));
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *memPool, int device)
{
    return REAL(cudaDeviceGetMemPool, memPool, dc_device_real(device));
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t memPool)
{
    return REAL(cudaDeviceSetMemPool, dc_device_real(device), memPool);
}

/* Addresses are unified, so a plain copy finds both contexts by itself. */
cudaError_t cudaMemcpyPeer(void *dst, int dstDevice, const void *src, int srcDevice, size_t count)
{
    if (dc_device_exists(dstDevice) && dc_device_exists(srcDevice))
        return REAL(cudaMemcpy, dst, src, count, cudaMemcpyDefault);
    return REAL(cudaMemcpyPeer, dst, dc_device_real(dstDevice), src, dc_device_real(srcDevice),
                count);
}

cudaError_t cudaMemcpyPeerAsync(void *dst, int dstDevice, const void *src, int srcDevice,
                                size_t count, cudaStream_t stream)
{
    if (dc_device_exists(dstDevice) && dc_device_exists(srcDevice))
        return REAL(cudaMemcpyAsync, dst, src, count, cudaMemcpyDefault, stream);
    return REAL(cudaMemcpyPeerAsync, dst, dc_device_real(dstDevice), src, dc_device_real(srcDevice),
                count, stream);
}

/* Where CUDA 12 takes an ordinal, its _v2 calls and CUDA 13 take a location under the same names.
 * Either comes in one register, and so does each argument after it. */
typedef union {
    uint64_t whole;
    int ordinal;
    struct cudaMemLocation location;
} destination;
_Static_assert(sizeof(destination) == sizeof(uint64_t), "a location fits one register");

static uint64_t real_destination(uint64_t given, bool is_location)
{
    destination to = {given};
    if (!is_location && dc_real_runtime_major() < 13)
        to.ordinal = dc_device_real(to.ordinal);
    else if (to.location.type == cudaMemLocationTypeDevice)
        to.location.id = dc_device_real(to.location.id);
    return to.whole;
}

/* The labels give them the runtime's names without its header's types. */
#define PREFETCH(name, is_location)                                                                \
    cudaError_t any_##name(const void *, size_t, uint64_t, uint64_t, uint64_t) __asm__(#name);     \
    cudaError_t any_##name(const void *start, size_t size, uint64_t to, uint64_t a, uint64_t b)    \
    {                                                                                              \
        return REAL_AS(any_##name, #name, start, size, real_destination(to, is_location), a, b);   \
    }
PREFETCH(cudaMemPrefetchAsync, false)
PREFETCH(cudaMemPrefetchAsync_ptsz, false)
PREFETCH(cudaMemPrefetchAsync_v2, true)
PREFETCH(cudaMemPrefetchAsync_v2_ptsz, true)

#define ADVISE(name, is_location)                                                                  \
    cudaError_t any_##name(const void *, size_t, int, uint64_t) __asm__(#name);                    \
    cudaError_t any_##name(const void *start, size_t size, int advice, uint64_t to)                \
    {                                                                                              \
        return REAL_AS(any_##name, #name, start, size, advice, real_destination(to, is_location)); \
    }
ADVISE(cudaMemAdvise, false)
ADVISE(cudaMemAdvise_v2, true)
