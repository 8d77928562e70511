// y = a * x + y on a GPU, for hipcc or nvcc. Like many programs it never chooses a GPU, so every
// rank of a job takes the first one that it can see.
#include <cstdio>
#include <cstdlib>

#ifdef __HIPCC__
#include <hip/hip_runtime.h>
#define GPU(name) hip##name
#else
#define GPU(name) cuda##name
#endif

static void check(GPU(Error_t) error)
{
    if (error != GPU(Success)) {
        std::fprintf(stderr, "saxpy: %s\n", GPU(GetErrorString)(error));
        std::exit(1);
    }
}

__global__ void saxpy(int n, float a, const float *x, float *y)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] += a * x[i];
}

static float *zeros(int n)
{
    float *vector;
    check(GPU(Malloc)(&vector, n * sizeof(float)));
    check(GPU(Memset)(vector, 0, n * sizeof(float)));
    return vector;
}

int main()
{
    const int n = 1 << 16, block = 256;
    float *x = zeros(n), *y = zeros(n);
    saxpy<<<n / block, block>>>(n, 2, x, y);
    check(GPU(GetLastError)());
    check(GPU(DeviceSynchronize)());
    check(GPU(Free)(x));
    check(GPU(Free)(y));
}
