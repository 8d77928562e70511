/* The stand-in libamdhip64: allocations. */
#include "src/sim/model/memory.h"
#include "src/sim/hip/runtime.h"

#define PITCH_ALIGNMENT 256
#define ALLOCATE(kind, size) TRY(sim_memory_allocate(sim_hip_context(), kind, size, pointer))

int hipMalloc(void **pointer, size_t size)
{
    ALLOCATE(SIM_MEMORY_DEVICE, size);
}

int hipExtMallocWithFlags(void **pointer, size_t size, unsigned flags)
{
    (void)flags;
    ALLOCATE(SIM_MEMORY_DEVICE, size);
}

int hipMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height)
{
    *pitch = (width + PITCH_ALIGNMENT - 1) / PITCH_ALIGNMENT * PITCH_ALIGNMENT;
    ALLOCATE(SIM_MEMORY_DEVICE, *pitch * height);
}

int hipMallocManaged(void **pointer, size_t size, unsigned flags)
{
    (void)flags;
    ALLOCATE(SIM_MEMORY_MANAGED, size);
}

int hipHostMalloc(void **pointer, size_t size, unsigned flags)
{
    (void)flags;
    ALLOCATE(SIM_MEMORY_PINNED, size);
}

int hipHostAlloc(void **pointer, size_t size, unsigned flags)
{
    return hipHostMalloc(pointer, size, flags);
}

int hipMallocHost(void **pointer, size_t size)
{
    return hipHostMalloc(pointer, size, 0);
}

int hipMallocAsync(void **pointer, size_t size, void *stream)
{
    TRY(sim_memory_allocate_on(sim_hip_stream(stream), size, pointer));
}

/* Unlike CUDA's, it also takes pinned memory. */
int hipFree(void *pointer)
{
    TRY(sim_memory_free(pointer) ? sim_memory_free_pinned(pointer) : SIM_OK);
}

int hipFreeAsync(void *pointer, void *stream)
{
    TRY(sim_memory_free_on(sim_hip_stream(stream), pointer));
}

int hipHostFree(void *pointer)
{
    TRY(sim_memory_free_pinned(pointer));
}

int hipFreeHost(void *pointer)
{
    return hipHostFree(pointer);
}

int hipHostRegister(void *start, size_t size, unsigned flags)
{
    (void)flags;
    TRY(sim_memory_register(sim_hip_context(), start, size));
}

int hipHostUnregister(void *start)
{
    TRY(sim_memory_unregister(start));
}

int hipHostGetDevicePointer(void **pointer, void *host, unsigned flags)
{
    sim_allocation in;
    bool is_pinned = !flags && sim_memory_find(host, &in) && sim_memory_is_on_host(&in);
    TRY(is_pinned ? DONE(*pointer = host) : SIM_INVALID_VALUE);
}

int hipMemGetInfo(size_t *left, size_t *total)
{
    TRY(DONE((*left = sim_memory_left(sim_hip_context()->ordinal), *total = SIM_GPU_BYTES)));
}

/* Advice and prefetching change nothing here. */
int hipMemAdvise(const void *start, size_t size, int advice, int device)
{
    (void)size, (void)advice, (void)device;
    TRY(start ? SIM_OK : SIM_INVALID_VALUE);
}

int hipMemPrefetchAsync(const void *start, size_t size, int device, void *stream)
{
    (void)start, (void)size, (void)device;
    TRY(sim_hip_stream(stream) ? SIM_OK : SIM_INVALID_HANDLE);
}

int hipGetSymbolAddress(void **pointer, const void *symbol)
{
    TRY(sim_variable_locate(sim_variable_of(symbol), sim_hip_context(), 0, 0, pointer));
}

int hipGetSymbolSize(size_t *size, const void *symbol)
{
    const sim_variable *variable = sim_variable_of(symbol);
    TRY(variable ? DONE(*size = variable->size) : SIM_INVALID_SYMBOL);
}
