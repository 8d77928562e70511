#include "gpu_tests/scenario/kernel.h"

#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif
#include <stddef.h>
#include <stdint.h>

__host__ __device__ static void add(uint32_t *cell, uint32_t amount)
{
    if (amount != 0) // so that a cell which the device cannot reach does no harm
        *cell += amount;
}

extern "C" __global__ void dc_add(uint32_t *cell, uint32_t amount)
{
    add(cell, amount);
}

// The simulated node cannot run device code, and looks these two up in its place.
extern "C" const size_t dc_add_argument_sizes[] = {sizeof(uint32_t *), sizeof(uint32_t), 0};
extern "C" void dc_add_on_host(void **arguments)
{
    add(*static_cast<uint32_t **>(arguments[0]), *static_cast<uint32_t *>(arguments[1]));
}

const void *add_kernel(void)
{
    return reinterpret_cast<const void *>(dc_add);
}
