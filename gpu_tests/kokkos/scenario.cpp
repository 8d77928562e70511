// The scenario on a real Kokkos, 3.5 or later, with the Cuda or the HIP backend.
//
//     --query          tell what Kokkos and the runtime say, and stop
//     --every-device   drive all devices from this process, and not only the one Kokkos chose
//     --time=N         time N launches
#include <Kokkos_Core.hpp>

#include <deque>
#include <thread>

#if defined(KOKKOS_ENABLE_HIP)
#define GPU_TESTS_HIP
constexpr bool drives_many_devices = KOKKOS_VERSION >= 40600;
#elif defined(KOKKOS_ENABLE_CUDA)
constexpr bool drives_many_devices = KOKKOS_VERSION >= 40300;
#else
#error "This Kokkos has neither the Cuda nor the HIP backend."
#endif
#include "../scenario/common.h"

using Space = Kokkos::DefaultExecutionSpace;
using Range = Kokkos::RangePolicy<Space>;
using Cell = Kokkos::View<uint32_t, Space::memory_space>;

// Outlives the instance that runs on it.
class Stream
{
  public:
    explicit Stream(int ordinal)
    {
        MUST(SetDevice, ordinal);
        MUST(StreamCreate, &handle);
    }
    Stream(const Stream &) = delete;
    ~Stream()
    {
        MUST(StreamDestroy, handle);
    }
    gpu_stream handle;
};

struct Instance {
    Instance(int device, const char *stream_name, const Space &exec)
        : ordinal(device), label(label_stream(device, stream_name).text), space(exec),
          cell(Kokkos::view_alloc(space, "cell"))
    {
    }
    int ordinal;
    std::string label;
    Space space;
    Cell cell;
};

void add_one(const Instance &instance, int range)
{
    Cell cell = instance.cell;
    Kokkos::parallel_for(
        instance.label, Range(instance.space, 0, range), KOKKOS_LAMBDA(int) { cell() += 1; });
}

constexpr uint32_t cell_when_filled = 3;

// Each kind of kernel adds one, and the empty range nothing.
void fill(const Instance &instance)
{
    Cell cell = instance.cell;
    int sum = 0;
    add_one(instance, 0);
    add_one(instance, 1);
    Kokkos::parallel_reduce(
        instance.label, Range(instance.space, 0, 1), KOKKOS_LAMBDA(int, int &) { cell() += 1; },
        sum);
    Kokkos::parallel_scan(
        instance.label, Range(instance.space, 0, 1),
        KOKKOS_LAMBDA(int, int &, bool is_last_pass) { cell() += is_last_pass; });
}

void visit_devices(int home, int first, int last)
{
    std::deque<Stream> streams;
    std::deque<Instance> instances, second_thread_instances;
    instances.emplace_back(home, "default instance", Space());
    for (int ordinal = first; ordinal <= last; ordinal++) {
        for (const char *name : {"stream 1", "stream 2", "stream 3"})
            instances.emplace_back(ordinal, name, Space(streams.emplace_back(ordinal).handle));
        second_thread_instances.emplace_back(ordinal, "second thread",
                                             Space(streams.emplace_back(ordinal).handle));
    }
    std::thread second([&] {
        for (const Instance &instance : second_thread_instances) {
            MUST(SetDevice, instance.ordinal); // a new thread starts on device 0
            fill(instance);
        }
    });
    second.join();
    for (const Instance &instance : instances)
        fill(instance);

    instances.insert(instances.end(), second_thread_instances.begin(),
                     second_thread_instances.end());
    for (const Instance &instance : instances) {
        instance.space.fence(instance.label);
        tell_stream(instance.label.c_str(), instance.ordinal, instance.cell.data(),
                    cell_when_filled);
    }
    Kokkos::fence("global fence");
}

void launch_and_fence(long count, void *context)
{
    const Instance &instance = *static_cast<Instance *>(context);
    for (long i = 0; i < count; i++)
        add_one(instance, 1);
    instance.space.fence(instance.label);
}

// The keys are the words of `devcheck probe`, as far as this release and build can answer them.
void tell_answers()
{
    std::printf("{\"record\":\"kokkos\",\"many_devices\":%s",
                drives_many_devices ? "true" : "false");
#if KOKKOS_VERSION >= 40100
    std::printf(",\"device_id\":%d", Kokkos::device_id());
#endif
#if KOKKOS_VERSION >= 40300
    std::printf(",\"num_devices\":%d", Kokkos::num_devices());
#endif
#ifdef KOKKOS_ENABLE_OPENMP
    std::printf(",\"num_threads\":%d,\"max_threads\":%d",
                Kokkos::DefaultHostExecutionSpace().concurrency(), omp_get_max_threads());
#endif
    std::puts("}");
}

int main(int argc, char **argv)
{
    Kokkos::ScopeGuard kokkos(argc, argv);
    int count = tell_runtime(), home = 0;
    MUST(GetDevice, &home);
    tell_answers();
    const char *launches = find_option(argv, "--time=");
    if (launches && std::atol(launches) > 0) {
        Instance timed(home, "default instance", Space());
        tell_launch_time(launch_and_fence, &timed, std::atol(launches));
    } else if (find_option(argv, "--every-device")) {
        visit_devices(home, 0, count - 1);
    } else if (!find_option(argv, "--query")) {
        visit_devices(home, home, home);
    }
    return 0;
}
