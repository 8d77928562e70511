/* The stand-in libcudart: the calls that differ between CUDA 12 and 13. It is compiled once for
 * each, as SIM_MAJOR, against the headers of either, and so leaves their declarations aside. */
#include <string.h>

#include "src/sim/cuda/runtime.h"

/* A call of this library, under a name that the headers have not declared. */
#define EXPORTED(name) __asm__(name)
#if SIM_MAJOR == 12
#define NEWER_FORM "_v2"
#else
#define NEWER_FORM ""
#endif

int sim_runtime_launch_status(int status)
{
    return SIM_MAJOR == 12 && status == SIM_INVALID_VALUE ? SIM_INVALID_CONFIGURATION : status;
}

cudaError_t get_version(int *version) EXPORTED("cudaRuntimeGetVersion");
cudaError_t get_version(int *version)
{
    *version = SIM_MAJOR == 12 ? 12090 : 13000;
    return cudaSuccess;
}

cudaError_t synchronize(void) EXPORTED("cudaDeviceSynchronize");
cudaError_t synchronize(void)
{
    int refusal = sim_runtime_enter("cudaDeviceSynchronize");
#if SIM_MAJOR >= 13 && CUDA_VERSION >= 13000
    return sim_runtime_result(refusal ? refusal : (int)DRIVER(cuCtxSynchronize_v2)(NULL));
#else
    return sim_runtime_result(refusal ? refusal : (int)DRIVER(cuCtxSynchronize)());
#endif
}

/* Where struct cudaDeviceProp has an attribute, by driver_types.h of CUDA 12.4 and of 13.0. A field
 * of 8 bytes is zero in its upper half. */
#define PROPERTIES_SIZE (SIM_MAJOR == 12 ? 1032 : 1008)
#define UUID_AT 256
#define TOTAL_MEMORY_AT 288
static const struct {
    CUdevice_attribute attribute;
    int at_12, at_13; /* 0 where the release has no such field */
} fields[] = {
    {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK, 296, 296},
    {CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK, 304, 304},
    {CU_DEVICE_ATTRIBUTE_WARP_SIZE, 308, 308},
    {CU_DEVICE_ATTRIBUTE_MAX_PITCH, 312, 312},
    {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 320, 320},
    {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X, 324, 324},
    {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y, 328, 328},
    {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z, 332, 332},
    {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, 336, 336},
    {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y, 340, 340},
    {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z, 344, 344},
    {CU_DEVICE_ATTRIBUTE_CLOCK_RATE, 348, 0},
    {CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY, 352, 352},
    {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 360, 360},
    {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 364, 364},
    {CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT, 368, 368},
    {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 388, 384},
    {CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY, 400, 392},
    {CU_DEVICE_ATTRIBUTE_CONCURRENT_KERNELS, 576, 560},
    {CU_DEVICE_ATTRIBUTE_PCI_BUS_ID, 584, 568},
    {CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID, 588, 572},
    {CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID, 592, 576},
    {CU_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT, 600, 584},
    {CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING, 604, 588},
    {CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, 608, 0},
    {CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, 612, 592},
    {CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 616, 596},
    {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, 624, 604},
    {CU_DEVICE_ATTRIBUTE_STREAM_PRIORITIES_SUPPORTED, 628, 608},
    {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, 640, 624},
    {CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR, 648, 632},
    {CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY, 652, 636},
    {CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS, 676, 656},
    {CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH, 688, 668},
    {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 696, 672},
    {CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR, 712, 688},
    {CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK, 720, 696},
    {CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED, 728, 704},
    {CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED, 744, 720},
};

static int describe(char *properties, int device)
{
    memset(properties, 0, PROPERTIES_SIZE);
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
        int offset = SIM_MAJOR == 12 ? fields[i].at_12 : fields[i].at_13;
        if (offset)
            DRIVER(cuDeviceGetAttribute)((int *)(properties + offset), fields[i].attribute, device);
    }
    DRIVER(cuDeviceGetName)(properties, UUID_AT, device);
    DRIVER(cuDeviceTotalMem)((size_t *)(properties + TOTAL_MEMORY_AT), device);
    return (int)DRIVER(cuDeviceGetUuid_v2)((CUuuid *)(properties + UUID_AT), device);
}

cudaError_t get_properties(char *properties, int device)
    EXPORTED("cudaGetDeviceProperties" NEWER_FORM);
cudaError_t get_properties(char *properties, int device)
{
    int refusal = sim_runtime_start("cudaGetDeviceProperties");
    return sim_runtime_result(refusal ? refusal : describe(properties, device));
}

cudaError_t advise(const void *start, size_t size, CUmem_advise advice, CUmemLocation location)
    EXPORTED("cudaMemAdvise" NEWER_FORM);
cudaError_t advise(const void *start, size_t size, CUmem_advise advice, CUmemLocation location)
{
    WITH_CONTEXT(DRIVER(cuMemAdvise_v2)((CUdeviceptr)start, size, advice, location));
}

cudaError_t prefetch(const void *start, size_t size, CUmemLocation location, unsigned flags,
                     CUstream stream) EXPORTED("cudaMemPrefetchAsync" NEWER_FORM);
cudaError_t prefetch(const void *start, size_t size, CUmemLocation location, unsigned flags,
                     CUstream stream)
{
    WITH_CONTEXT(DRIVER(SIM_PREFETCH)((CUdeviceptr)start, size, location, flags, stream));
}

cudaError_t prefetch_per_thread(const void *start, size_t size, CUmemLocation location,
                                unsigned flags, CUstream stream)
    EXPORTED("cudaMemPrefetchAsync" NEWER_FORM "_ptsz");
cudaError_t prefetch_per_thread(const void *start, size_t size, CUmemLocation location,
                                unsigned flags, CUstream stream)
{
    return prefetch(start, size, location, flags, stream ? stream : CU_STREAM_PER_THREAD);
}

cudaError_t connect_nodes(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                          const CUgraphEdgeData *kinds, size_t count)
    EXPORTED("cudaGraphAddDependencies" NEWER_FORM);
cudaError_t connect_nodes(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                          const CUgraphEdgeData *kinds, size_t count)
{
    WITH_CONTEXT(DRIVER(cuGraphAddDependencies_v2)(graph, from, to, kinds, count));
}

cudaError_t get_edges(CUgraph graph, CUgraphNode *from, CUgraphNode *to, CUgraphEdgeData *kinds,
                      size_t *count) EXPORTED("cudaGraphGetEdges" NEWER_FORM);
cudaError_t get_edges(CUgraph graph, CUgraphNode *from, CUgraphNode *to, CUgraphEdgeData *kinds,
                      size_t *count)
{
    WITH_CONTEXT(DRIVER(cuGraphGetEdges_v2)(graph, from, to, kinds, count));
}

cudaError_t get_entry_point_by_version(const char *name, void **call, unsigned version,
                                       unsigned long long flags,
                                       CUdriverProcAddressQueryResult *status)
    EXPORTED("cudaGetDriverEntryPointByVersion");
cudaError_t get_entry_point_by_version(const char *name, void **call, unsigned version,
                                       unsigned long long flags,
                                       CUdriverProcAddressQueryResult *status)
{
    WITH_DRIVER(DRIVER(cuGetProcAddress)(name, call, (int)version, flags, status));
}

cudaError_t get_entry_point(const char *name, void **call, unsigned long long flags,
                            CUdriverProcAddressQueryResult *status)
    EXPORTED("cudaGetDriverEntryPoint");
cudaError_t get_entry_point(const char *name, void **call, unsigned long long flags,
                            CUdriverProcAddressQueryResult *status)
{
    return get_entry_point_by_version(name, call, SIM_MAJOR * 1000, flags, status);
}

#if SIM_MAJOR == 12
static CUmemLocation location_of(int device)
{
    return (CUmemLocation){device < 0 ? CU_MEM_LOCATION_TYPE_HOST : CU_MEM_LOCATION_TYPE_DEVICE,
                           device < 0 ? 0 : device};
}

cudaError_t advise_12(const void *start, size_t size, CUmem_advise advice, int device)
    EXPORTED("cudaMemAdvise");
cudaError_t advise_12(const void *start, size_t size, CUmem_advise advice, int device)
{
    return advise(start, size, advice, location_of(device));
}

cudaError_t prefetch_12(const void *start, size_t size, int device, CUstream stream)
    EXPORTED("cudaMemPrefetchAsync");
cudaError_t prefetch_12(const void *start, size_t size, int device, CUstream stream)
{
    return prefetch(start, size, location_of(device), 0, stream);
}

cudaError_t prefetch_per_thread_12(const void *start, size_t size, int device, CUstream stream)
    EXPORTED("cudaMemPrefetchAsync_ptsz");
cudaError_t prefetch_per_thread_12(const void *start, size_t size, int device, CUstream stream)
{
    return prefetch_per_thread(start, size, location_of(device), 0, stream);
}

cudaError_t connect_nodes_12(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                             size_t count) EXPORTED("cudaGraphAddDependencies");
cudaError_t connect_nodes_12(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                             size_t count)
{
    return connect_nodes(graph, from, to, NULL, count);
}

cudaError_t get_edges_12(CUgraph graph, CUgraphNode *from, CUgraphNode *to, size_t *count)
    EXPORTED("cudaGraphGetEdges");
cudaError_t get_edges_12(CUgraph graph, CUgraphNode *from, CUgraphNode *to, size_t *count)
{
    return get_edges(graph, from, to, NULL, count);
}
#endif
