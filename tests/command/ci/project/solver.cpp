#include <Kokkos_Core.hpp>
#include <cstdio>

// EDIT: above all
namespace solver
{
void assemble()
{
    Kokkos::DefaultExecutionSpace().fence(); // first
}

template <class Scalar> struct Smoother {
    void apply(int size) const
    {
        // EDIT: within
        if (size % 50 == 0)
            Kokkos::DefaultExecutionSpace().fence(); // second
    }
};

static void refine(int size)
{
    if (size == 7)
        Kokkos::DefaultExecutionSpace().fence(); // third
}

static void coarsen(int size)
{
    std::printf("size %d\n", size);
    // EDIT: a new call
}

void solve(int size)
{
    Kokkos::ScopeGuard kokkos;
#ifdef KOKKOS_VERSION // the stand-in has no kernels
    Kokkos::parallel_for("fill", size, KOKKOS_LAMBDA(int){});
#endif
    Kokkos::Profiling::pushRegion("library");
    assemble();
    Smoother<double>().apply(size);
    refine(size);
    coarsen(size);
    Kokkos::Profiling::popRegion();
}
} // namespace solver
