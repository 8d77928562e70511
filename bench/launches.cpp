// Kernels of chosen lengths, each a chain of STEPS multiplications on one thread.
//
//   launches STEPS            takes turns in a paired benchmark
//   launches bare             the same with the vendor's own launches, and Kokkos never started
//   launches STEPS:CALLS...   launches so many of each length, evenly mixed; STEPS is the label
//   launches graph            captures three kernels and runs that graph, where there is CUDA
#include <Kokkos_Core.hpp>

#include <cstdio>
#include <string>
#include <vector>

#include "bench/turns.h"

using Result = Kokkos::View<float>;

static void launch(const std::string &label, const Result &result, long steps)
{
    Kokkos::parallel_for(
        label, 1, KOKKOS_LAMBDA(int i) {
            float x = static_cast<float>(i);
            for (int step = 0; step < steps; step++)
                x = x * 0.999f + 1;
            result() = x;
        });
}

struct Length {
    std::string label;
    long steps, calls;
    Result result;
};

static double take_turn(long count, void *context)
{
    const Length &length = *static_cast<Length *>(context);
    double before = bench_now_ns(CLOCK_MONOTONIC);
    for (long i = 0; i < count; i++)
        launch(length.label, length.result, length.steps);
    Kokkos::DefaultExecutionSpace().fence();
    return bench_now_ns(CLOCK_MONOTONIC) - before;
}

static void launch_mixed(const std::vector<Length> &lengths)
{
    long rounds = 0;
    for (const Length &length : lengths)
        rounds = std::max(rounds, length.calls);
    for (long round = 0; round < rounds; round++)
        for (const Length &length : lengths)
            if ((round + 1) * length.calls / rounds > round * length.calls / rounds)
                launch(length.label, length.result, length.steps);
}

#ifdef KOKKOS_ENABLE_CUDA
__global__ void nothing()
{
}

static double take_bare_turn(long count, void *stream)
{
    double before = bench_now_ns(CLOCK_MONOTONIC);
    for (long i = 0; i < count; i++)
        nothing<<<1, 1, 0, static_cast<cudaStream_t>(stream)>>>();
    if (cudaStreamSynchronize(static_cast<cudaStream_t>(stream)))
        std::abort();
    return bench_now_ns(CLOCK_MONOTONIC) - before;
}

static bool take_bare_turns()
{
    cudaStream_t stream;
    if (cudaStreamCreate(&stream))
        return false;
    bench_take_turns(take_bare_turn, stream, true);
    return true;
}

static bool run_graph()
{
    cudaStream_t stream = Kokkos::Cuda().cuda_stream();
    Result result(Kokkos::view_alloc(Kokkos::WithoutInitializing, std::string("result")));
    launch("launched", result, 1000); // Kokkos's first launch makes a copy that no capture allows
    cudaGraph_t graph;
    cudaGraphExec_t ready;
    if (cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal))
        return false;
    for (int i = 0; i < 3; i++)
        launch("captured", result, 1);
    cudaError_t error = cudaStreamEndCapture(stream, &graph);
    error = error ? error : cudaGraphInstantiate(&ready, graph, 0);
    error = error ? error : cudaGraphLaunch(ready, stream);
    if (error) {
        std::fprintf(stderr, "launches: the graph fails with %s\n", cudaGetErrorName(error));
        return false;
    }
    float last = 0;
    Kokkos::deep_copy(last, result);
    launch("launched", result, 1000);
    Kokkos::fence();
    return last == 1;
}
#else
static bool needs_cuda()
{
    std::fputs("launches: that needs a Kokkos for CUDA\n", stderr);
    return false;
}
static constexpr auto take_bare_turns = needs_cuda, run_graph = needs_cuda;
#endif

static bool run(int count, char **words)
{
    std::vector<Length> lengths;
    for (int i = 0; i < count; i++) {
        Length length = {"", 0, 0, Result("result")};
        if (std::sscanf(words[i], "%ld:%ld", &length.steps, &length.calls) <
            (bench_is_paired() ? 1 : 2))
            return false;
        length.label = std::to_string(length.steps);
        lengths.push_back(length);
    }
    if (bench_is_paired())
        bench_take_turns(take_turn, &lengths[0], true);
    else
        launch_mixed(lengths);
    Kokkos::fence();
    return true;
}

int main(int argc, char **argv)
{
    std::string mode = argc > 1 ? argv[1] : "";
    if (mode == "bare")
        return take_bare_turns() ? 0 : 1;
    Kokkos::ScopeGuard kokkos(argc, argv);
    if (mode == "graph")
        return run_graph() ? 0 : 1;
    if (argc > 1 && run(argc - 1, argv + 1))
        return 0;
    std::fputs("usage: launches STEPS | bare | graph | STEPS:CALLS...\n", stderr);
    return 2;
}
