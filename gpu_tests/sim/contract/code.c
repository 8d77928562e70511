/* What the driver reads from a program's device code, and what a device says of itself. */
#include "gpu_tests/sim/contract/contract.h"
#include "gpu_tests/sim/contract/kernels.h"

typedef struct {
    size_t offset, size;
} parameter;

static void expect_parameters(const void *stub, const parameter *wanted, size_t count)
{
    CUfunction function = NULL;
    parameter got;
    OK(cudaGetFuncBySymbol(&function, stub));
    for (size_t i = 0; i < count; i++) {
        OK(DRIVER(cuFuncGetParamInfo)(function, i, &got.offset, &got.size));
        EXPECT(got.offset, wanted[i].offset);
        EXPECT(got.size, wanted[i].size);
    }
    EXPECT(DRIVER(cuFuncGetParamInfo)(function, count, &got.offset, &got.size),
           CUDA_ERROR_INVALID_VALUE);
}

static void check_set(kernel_set kernels)
{
    struct cudaFuncAttributes attributes;
    expect_parameters(kernels.mixed, (parameter[]){{0, 8}, {8, 1}, {9, 100}, {112, 8}}, 4);
    expect_parameters(kernels.large, (parameter[]){{0, 8}, {8, 8000}}, 2);
    expect_parameters(kernels.none, NULL, 0);
    OK(cudaFuncGetAttributes(&attributes, kernels.mixed));
    EXPECT(attributes.ptxVersion, 75);
    EXPECT(attributes.maxThreadsPerBlock, 1024);
    EXPECT(attributes.maxDynamicSharedSizeBytes, 48 << 10);
}

static void check_shapes(void)
{
    const void *none = plain_kernels().none;
    dim3 one = {1, 1, 1}, empty = {1, 0, 1}, too_large = {33, 32, 1};
    cudaError_t refused =
        CUDA_VERSION >= 13000 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration;
    int blocks = 0;
    FAILS(cudaLaunchKernel(none, empty, one, NULL, 0, NULL), refused);
    FAILS(cudaLaunchKernel(none, one, too_large, NULL, 0, NULL), refused);
    OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, none, 256, 0));
    EXPECT(blocks > 0 && blocks <= 8, true);
}

#define SAME(field, attribute)                                                                     \
    (OK(cudaDeviceGetAttribute(&value, cudaDevAttr##attribute, 0)),                                \
     EXPECT(properties.field, value), EXPECT(value > 0, true))

/* These are the fields that Kokkos reads, and some from each end of the structure. */
static void check_properties(void)
{
    struct cudaDeviceProp properties;
    int value;
    OK(cudaGetDeviceProperties(&properties, 0));
    SAME(major, ComputeCapabilityMajor);
    SAME(warpSize, WarpSize);
    SAME(sharedMemPerBlock, MaxSharedMemoryPerBlock);
    SAME(maxThreadsPerBlock, MaxThreadsPerBlock);
    SAME(maxThreadsDim[2], MaxBlockDimZ);
    SAME(maxGridSize[0], MaxGridDimX);
    SAME(maxGridSize[2], MaxGridDimZ);
    SAME(multiProcessorCount, MultiProcessorCount);
    SAME(l2CacheSize, L2CacheSize);
    SAME(maxThreadsPerMultiProcessor, MaxThreadsPerMultiProcessor);
    SAME(sharedMemPerMultiprocessor, MaxSharedMemoryPerMultiprocessor);
    SAME(regsPerMultiprocessor, MaxRegistersPerMultiprocessor);
    SAME(concurrentManagedAccess, ConcurrentManagedAccess);
    SAME(sharedMemPerBlockOptin, MaxSharedMemoryPerBlockOptin);
    SAME(maxBlocksPerMultiProcessor, MaxBlocksPerMultiprocessor);
    SAME(reservedSharedMemPerBlock, ReservedSharedMemoryPerBlock);
    SAME(memoryPoolsSupported, MemoryPoolsSupported);
}

static void check_calls_by_name(void)
{
    CUdriverProcAddressQueryResult status;
    void *call = NULL;
    int count = 0;
    OK(DRIVER(cuGetProcAddress)("cuDeviceGetCount", &call, 12000, 0, &status));
    OK(((__typeof__(cuDeviceGetCount) *)call)(&count));
    EXPECT(count > 0, true);
    OK(DRIVER(cuGetProcAddress)("cuNoSuchCall", &call, 12000, 0, &status));
    EXPECT(call == NULL && status == CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND, true);
}

void check_code(void)
{
    OK(cudaSetDevice(0));
    check_properties();
    check_calls_by_name();
    check_set(ptx_kernels());
    check_set(plain_kernels());
    check_set(packed_kernels());
    check_set(quickly_packed_kernels());
    check_shapes();
}
