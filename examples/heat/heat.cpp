// Heat spreads along a ring: an ordinary Kokkos program that knows nothing of devcheck.
//     heat [STEPS [CELLS]]
#include <Kokkos_Core.hpp>

#include <cstdio>
#include <cstdlib>
#include <utility>

using Field = Kokkos::View<double *>;

void ignite(const Field &heat, int cells)
{
    Kokkos::parallel_for(
        "ignite", cells, KOKKOS_LAMBDA(int i) { heat(i) = i == cells / 2 ? 1000 : 0; });
}

void diffuse(const Field &from, const Field &to, int cells)
{
    Kokkos::parallel_for(
        "diffuse", cells, KOKKOS_LAMBDA(int i) {
            to(i) = (from((i + cells - 1) % cells) + 2 * from(i) + from((i + 1) % cells)) / 4;
        });
}

double peak(const Field &heat, int cells)
{
    double result = 0;
    Kokkos::parallel_reduce(
        "peak", cells,
        KOKKOS_LAMBDA(int i, double &most) { most = heat(i) > most ? heat(i) : most; },
        Kokkos::Max<double>(result));
    return result;
}

double total(const Field &heat, int cells)
{
    double result = 0;
    Kokkos::parallel_scan(
        "total", cells, KOKKOS_LAMBDA(int i, double &sum, bool) { sum += heat(i); }, result);
    return result;
}

int main(int argc, char **argv)
{
    Kokkos::ScopeGuard kokkos(argc, argv);
    int steps = argc > 1 ? std::atoi(argv[1]) : 100;
    int cells = argc > 2 ? std::atoi(argv[2]) : 1024;
    if (steps < 1 || cells < 1) {
        std::fprintf(stderr, "usage: heat [STEPS [CELLS]], both above 0\n");
        return 2;
    }
    Field heat("heat", cells), next("next", cells);
    ignite(heat, cells);

    Kokkos::Profiling::pushRegion("solve");
    for (int step = 0; step < steps; step++) {
        diffuse(heat, next, cells);
        std::swap(heat, next);
    }
    Kokkos::DefaultExecutionSpace().fence();
    Kokkos::Profiling::popRegion();

    double hottest = peak(heat, cells);
    std::printf("after %d steps: peak %.6f, total %.6f\n", steps, hottest, total(heat, cells));
    return 0;
}
