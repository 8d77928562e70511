/* The stand-in libcuda: allocations, and whose they are. */
#include <string.h>

#include "src/sim/cuda/driver.h"
#include "src/sim/model/memory.h"

#define PITCH_ALIGNMENT 512

static atomic_bool pool_access[SIM_GPUS_MAX][SIM_GPUS_MAX]; /* by owner, then by visitor */

static int allocate(sim_memory_kind kind, size_t size, void *out)
{
    void *start = NULL;
    if (!out || size == 0)
        return SIM_INVALID_VALUE;
    int status = IN_CONTEXT(sim_memory_allocate(sim_driver_current(), kind, size, &start));
    memcpy(out, &start, sizeof start);
    return status;
}

CUresult cuMemAlloc(CUdeviceptr *pointer, size_t size)
{
    TRACED(cuMemAlloc, allocate(SIM_MEMORY_DEVICE, size, pointer), pointer, size);
}

static int allocate_rows(CUdeviceptr *pointer, size_t *pitch, size_t width, size_t height)
{
    *pitch = (width + PITCH_ALIGNMENT - 1) / PITCH_ALIGNMENT * PITCH_ALIGNMENT;
    return allocate(SIM_MEMORY_DEVICE, *pitch * height, pointer);
}

CUresult cuMemAllocPitch(CUdeviceptr *pointer, size_t *pitch, size_t width, size_t height,
                         unsigned element)
{
    TRACED(cuMemAllocPitch, allocate_rows(pointer, pitch, width, height), pointer, pitch, width,
           height, element);
}

CUresult cuMemAllocManaged(CUdeviceptr *pointer, size_t size, unsigned flags)
{
    TRACED(cuMemAllocManaged, allocate(SIM_MEMORY_MANAGED, size, pointer), pointer, size, flags);
}

CUresult cuMemHostAlloc(void **pointer, size_t size, unsigned flags)
{
    TRACED(cuMemHostAlloc, allocate(SIM_MEMORY_PINNED, size, pointer), pointer, size, flags);
}

CUresult cuMemAllocHost(void **pointer, size_t size)
{
    TRACED(cuMemAllocHost, allocate(SIM_MEMORY_PINNED, size, pointer), pointer, size);
}

CUresult cuMemFree(CUdeviceptr pointer)
{
    TRACED(cuMemFree, sim_memory_free((void *)pointer), pointer);
}

CUresult cuMemFreeHost(void *pointer)
{
    TRACED(cuMemFreeHost, sim_memory_free_pinned(pointer), pointer);
}

CUresult cuMemHostRegister(void *start, size_t size, unsigned flags)
{
    TRACED(cuMemHostRegister, IN_CONTEXT(sim_memory_register(sim_driver_current(), start, size)),
           start, size, flags);
}

CUresult cuMemHostUnregister(void *start)
{
    TRACED(cuMemHostUnregister, sim_memory_unregister(start), start);
}

CUresult cuMemHostGetDevicePointer(CUdeviceptr *pointer, void *host, unsigned flags)
{
    sim_allocation in;
    bool is_pinned = !flags && sim_memory_find(host, &in) && sim_memory_is_on_host(&in);
    UNTRACED(is_pinned ? DONE(*pointer = (CUdeviceptr)host) : SIM_INVALID_VALUE);
}

CUresult cuMemGetInfo(size_t *left, size_t *total)
{
    UNTRACED(IN_CONTEXT(
        DONE((*left = sim_memory_left(sim_driver_current()->ordinal), *total = SIM_GPU_BYTES))));
}

static int find_range(CUdeviceptr *start, size_t *size, CUdeviceptr pointer)
{
    sim_allocation in;
    if (!sim_memory_find((void *)pointer, &in))
        return SIM_NOT_FOUND;
    if (start)
        *start = (CUdeviceptr)in.start;
    if (size)
        *size = in.size;
    return SIM_OK;
}

CUresult cuMemGetAddressRange(CUdeviceptr *start, size_t *size, CUdeviceptr pointer)
{
    UNTRACED(find_range(start, size, pointer));
}

static bool is_reachable(const sim_allocation *in)
{
    const sim_context *from = sim_driver_current();
    return in->kind > SIM_MEMORY_POOLED || !from || from->ordinal == in->ordinal ||
           (in->kind == SIM_MEMORY_DEVICE ? from->peers[in->ordinal]
                                          : pool_access[in->ordinal][from->ordinal]);
}

/* `in` is all zero, with no ordinal, for memory that the driver does not know. */
static int read_attribute(void *value, CUpointer_attribute attribute, const sim_allocation *in,
                          CUdeviceptr pointer)
{
    bool is_known = in->start, on_host = sim_memory_is_on_host(in);
    bool is_managed = in->kind == SIM_MEMORY_MANAGED;
    switch (attribute) {
    case CU_POINTER_ATTRIBUTE_CONTEXT:
        return DONE(*(CUcontext *)value = (CUcontext)in->context);
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
        *(unsigned *)value = on_host ? CU_MEMORYTYPE_HOST : is_known ? CU_MEMORYTYPE_DEVICE : 0;
        return SIM_OK;
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER:
        *(CUdeviceptr *)value = is_known && is_reachable(in) ? pointer : 0;
        return *(CUdeviceptr *)value ? SIM_OK : SIM_INVALID_VALUE;
    case CU_POINTER_ATTRIBUTE_HOST_POINTER:
        *(void **)value = on_host || is_managed ? (void *)pointer : NULL;
        return *(void **)value ? SIM_OK : SIM_INVALID_VALUE;
    case CU_POINTER_ATTRIBUTE_BUFFER_ID:
        return DONE(*(unsigned long long *)value = in->id);
    case CU_POINTER_ATTRIBUTE_IS_MANAGED:
        return DONE(*(unsigned *)value = is_managed);
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
        return DONE(*(int *)value = in->ordinal);
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
        return DONE(*(CUdeviceptr *)value = (CUdeviceptr)in->start);
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
        return DONE(*(size_t *)value = in->size);
    default:
        return SIM_NOT_SUPPORTED;
    }
}

CUresult cuPointerGetAttribute(void *value, CUpointer_attribute attribute, CUdeviceptr pointer)
{
    sim_allocation in;
    UNTRACED(sim_memory_find((void *)pointer, &in) ? read_attribute(value, attribute, &in, pointer)
                                                   : SIM_INVALID_VALUE);
}

static int read_attributes(unsigned count, const CUpointer_attribute *attributes, void **values,
                           CUdeviceptr pointer)
{
    sim_allocation in = {.ordinal = CU_DEVICE_INVALID};
    sim_memory_find((void *)pointer, &in);
    for (unsigned i = 0; i < count; i++)
        if (read_attribute(values[i], attributes[i], &in, pointer) == SIM_NOT_SUPPORTED)
            return SIM_NOT_SUPPORTED;
    return SIM_OK;
}

CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute *attributes, void **values,
                                CUdeviceptr pointer)
{
    UNTRACED(read_attributes(count, attributes, values, pointer));
}

CUresult cuSimLocateVariable(sim_variable *variable, size_t offset, size_t size, void **out)
{
    UNTRACED(IN_CONTEXT(sim_variable_locate(variable, sim_driver_current(), offset, size, out)));
}

/* Advice changes nothing here. */
CUresult cuMemAdvise_v2(CUdeviceptr start, size_t size, CUmem_advise advice, CUmemLocation location)
{
    sim_allocation in;
    (void)size, (void)advice, (void)location;
    UNTRACED(sim_memory_find((void *)start, &in) && in.kind == SIM_MEMORY_MANAGED
                 ? SIM_OK
                 : SIM_INVALID_VALUE);
}

/* Each device has one pool, whose handle is the address of the device's record. */
CUresult cuDeviceGetDefaultMemPool(CUmemoryPool *pool, CUdevice device)
{
    UNTRACED(ON_DEVICE(device, DONE(*pool = (CUmemoryPool)&sim_visible.gpus[device])));
}

CUresult cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *value)
{
    TRACED(cuMemPoolSetAttribute, pool ? SIM_OK : SIM_INVALID_VALUE, pool, attribute, value);
}

static int set_pool_access(CUmemoryPool pool, const CUmemAccessDesc *devices, size_t count)
{
    int status = pool ? SIM_OK : SIM_INVALID_VALUE;
    for (size_t i = 0; i < count && !status; i++) {
        int owner = (int)((sim_gpu *)pool - sim_visible.gpus), device = devices[i].location.id;
        status = ON_DEVICE(device, DONE(pool_access[owner][device] = devices[i].flags != 0));
    }
    return status;
}

CUresult cuMemPoolSetAccess(CUmemoryPool pool, const CUmemAccessDesc *devices, size_t count)
{
    TRACED(cuMemPoolSetAccess, set_pool_access(pool, devices, count), pool, devices, count);
}
