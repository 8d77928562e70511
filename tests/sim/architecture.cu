// Prints the architecture that the device claims, as Kokkos asks for it when it starts.
#include <stdio.h>

#ifdef __HIP__
#include <hip/hip_runtime.h>

__global__ void nothing()
{
}

int main()
{
    hipDeviceProp_t properties;
    if (hipGetDeviceProperties(&properties, 0))
        return 1;
    printf("%s, version %d.%d, %d lanes\n", properties.gcnArchName, properties.major,
           properties.minor, properties.warpSize);
}
#else
__global__ void query_cuda_kernel_arch(int *out)
{
    *out = 0;
}

int main()
{
    cudaDeviceProp properties;
    int *queried;
    if (cudaGetDeviceProperties(&properties, 0) || cudaMallocManaged(&queried, sizeof *queried))
        return 1;
    query_cuda_kernel_arch<<<1, 1>>>(queried);
    printf("%d.%d, kernels for %d\n", properties.major, properties.minor, *queried);
}
#endif
