#include "tests/inprocess/runtime/kernels.h"

#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif

__constant__ functor constant_functor;

__global__ void by_value(char, functor, int, double *)
{
}

__global__ void by_constant_memory()
{
    *constant_functor.data = 0;
}

__global__ void by_global_memory(const functor *)
{
}

const test_kernels *kernels(void)
{
    static const test_kernels all = {reinterpret_cast<const void *>(by_value),
                                     reinterpret_cast<const void *>(by_constant_memory),
                                     reinterpret_cast<const void *>(by_global_memory),
                                     &constant_functor};
    return &all;
}
