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

struct Lane {
    Lane(int device, const char *stream_name, const Space &instance)
        : ordinal(device), label(label_lane(device, stream_name).text), space(instance),
          cell(Kokkos::view_alloc(space, "cell"))
    {
    }
    int ordinal;
    std::string label;
    Space space;
    Cell cell;
};

void add_one(const Lane &lane, int range)
{
    Cell cell = lane.cell;
    Kokkos::parallel_for(
        lane.label, Range(lane.space, 0, range), KOKKOS_LAMBDA(int) { cell() += 1; });
}

constexpr uint32_t cell_when_filled = 3;

// Each kind of kernel adds one, and the empty range nothing.
void fill(const Lane &lane)
{
    Cell cell = lane.cell;
    int sum = 0;
    add_one(lane, 0);
    add_one(lane, 1);
    Kokkos::parallel_reduce(
        lane.label, Range(lane.space, 0, 1), KOKKOS_LAMBDA(int, int &) { cell() += 1; }, sum);
    Kokkos::parallel_scan(
        lane.label, Range(lane.space, 0, 1),
        KOKKOS_LAMBDA(int, int &, bool is_last_pass) { cell() += is_last_pass; });
}

void visit_devices(int home, int first, int last)
{
    std::deque<Stream> streams;
    std::deque<Lane> lanes, second_thread_lanes;
    lanes.emplace_back(home, "default instance", Space());
    for (int ordinal = first; ordinal <= last; ordinal++) {
        for (const char *name : {"stream 1", "stream 2", "stream 3"})
            lanes.emplace_back(ordinal, name, Space(streams.emplace_back(ordinal).handle));
        second_thread_lanes.emplace_back(ordinal, "second thread",
                                         Space(streams.emplace_back(ordinal).handle));
    }
    std::thread second([&] {
        for (const Lane &lane : second_thread_lanes) {
            MUST(SetDevice, lane.ordinal); // a new thread starts on device 0
            fill(lane);
        }
    });
    second.join();
    for (const Lane &lane : lanes)
        fill(lane);

    lanes.insert(lanes.end(), second_thread_lanes.begin(), second_thread_lanes.end());
    for (const Lane &lane : lanes) {
        lane.space.fence(lane.label);
        tell_lane(lane.label.c_str(), lane.ordinal, lane.cell.data(), cell_when_filled);
    }
    Kokkos::fence("global fence");
}

void launch_and_fence(long count, void *context)
{
    const Lane &lane = *static_cast<Lane *>(context);
    for (long i = 0; i < count; i++)
        add_one(lane, 1);
    lane.space.fence(lane.label);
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
        Lane timed(home, "default instance", Space());
        tell_launch_time(launch_and_fence, &timed, std::atol(launches));
    } else if (find_option(argv, "--every-device")) {
        visit_devices(home, 0, count - 1);
    } else if (!find_option(argv, "--query")) {
        visit_devices(home, home, home);
    }
    return 0;
}
