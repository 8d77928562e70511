#include "gpu_tests/sim/contract/kernels.h"

static __constant__ int table[64];

static __global__ void mixed(int *out, char small, odd_argument odd, double wide)
{
    *out = small + odd.bytes[3] + static_cast<int>(wide) + table[1];
}

static __global__ void large(int *out, large_argument many)
{
    *out = static_cast<int>(many.values[7]);
}

static __global__ void none()
{
}

static void launch_none(void *stream)
{
    none<<<1, 1, 0, static_cast<cudaStream_t>(stream)>>>();
}

kernel_set KERNEL_SET(void)
{
    return {reinterpret_cast<const void *>(mixed), reinterpret_cast<const void *>(large),
            reinterpret_cast<const void *>(none), table, launch_none};
}
