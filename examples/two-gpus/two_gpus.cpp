// One process on two GPUs, with a planted mistake: a View lies on the first GPU, and the kernel
// that uses it runs on the second. It needs Kokkos 4.3 or later with the Cuda backend.
#include <Kokkos_Core.hpp>

void warm(const Kokkos::Cuda &gpu, int cells)
{
    // The mistake. This should be Kokkos::view_alloc(gpu, "temperature").
    Kokkos::View<double *> temperature("temperature", cells);

    Kokkos::parallel_for(
        "warm", Kokkos::RangePolicy(gpu, 0, cells), KOKKOS_LAMBDA(int i) { temperature(i) += 1; });
    gpu.fence();
}

int main(int argc, char **argv)
{
    Kokkos::ScopeGuard kokkos(argc, argv); // on device 0
    cudaStream_t stream;
    if (cudaSetDevice(1) != cudaSuccess || cudaStreamCreate(&stream) != cudaSuccess)
        Kokkos::abort("two_gpus needs two GPUs");
    warm(Kokkos::Cuda(stream), 1024);
    cudaStreamDestroy(stream);
}
