// A program with the shape of STREAM: `stream [ROUNDS [LENGTH]]` launches 7 kernels to set up, and
// then set, copy, scale, add and triad in each round. It fails if the arithmetic is wrong.
#include <Kokkos_Core.hpp>

#include <chrono>
#include <cstdio>
#include <cstdlib>

using Array = Kokkos::View<double *>;

// Releases and backends differ in whether a View's own initialisation is a kernel; this always is.
static Array filled(const char *name, int length, double value)
{
    Array array(Kokkos::view_alloc(Kokkos::WithoutInitializing, std::string(name)), length);
    Kokkos::parallel_for(
        "clear", length, KOKKOS_LAMBDA(int i) { array(i) = 0; });
    Kokkos::parallel_for(
        "fill", length, KOKKOS_LAMBDA(int i) { array(i) += value; });
    return array;
}

static void run_round(const Array &a, const Array &b, const Array &c, int length)
{
    Kokkos::parallel_for(
        "set", length, KOKKOS_LAMBDA(int i) { a(i) = 1; });
    Kokkos::parallel_for(
        "copy", length, KOKKOS_LAMBDA(int i) { c(i) = a(i); });
    Kokkos::parallel_for(
        "scale", length, KOKKOS_LAMBDA(int i) { b(i) = 3 * c(i); });
    Kokkos::parallel_for(
        "add", length, KOKKOS_LAMBDA(int i) { c(i) = a(i) + b(i); });
    Kokkos::parallel_for(
        "triad", length, KOKKOS_LAMBDA(int i) { a(i) = b(i) + 3 * c(i); });
}

static bool run(int rounds, int length)
{
    Array a = filled("a", length, 1), b = filled("b", length, 2), c = filled("c", length, 0);
    Kokkos::parallel_for(
        "start", length, KOKKOS_LAMBDA(int i) { a(i) *= 2; });
    Kokkos::fence();

    auto start = std::chrono::steady_clock::now();
    for (int round = 0; round < rounds; round++)
        run_round(a, b, c, length);
    Kokkos::fence();
    std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;

    double last = 0;
    Kokkos::deep_copy(last, Kokkos::subview(a, length - 1));
    std::printf("%d rounds in %.6f s: a = %g\n", rounds, elapsed.count(), last);
    return last == 15;
}

static int count_from(const char *text)
{
    char *end;
    long count = std::strtol(text, &end, 10);
    return *end || count < 1 || count > 2000000000 ? 0 : static_cast<int>(count);
}

int main(int argc, char **argv)
{
    Kokkos::ScopeGuard kokkos(argc, argv);
    int rounds = argc > 1 ? count_from(argv[1]) : 200;
    int length = argc > 2 ? count_from(argv[2]) : 1000;
    if (!rounds || !length) {
        std::fputs("usage: stream [ROUNDS [LENGTH]], both positive\n", stderr);
        return 2;
    }
    return run(rounds, length) ? 0 : 1;
}
