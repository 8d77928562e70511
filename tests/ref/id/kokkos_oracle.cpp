// Asks the installed Kokkos what the reference claims to know. Prints a line for each comparison.
// It runs on the host, so it needs no GPU even where Kokkos was built for one.
#include <Kokkos_Core.hpp>
#include <cstdio>
#include <string>
#include <vector>

#include "ref/release.h"
#include "tests/ref/id/kokkos_abi.h"

namespace tools = Kokkos::Tools::Experimental;

static int differences;

static void compare(const std::string &what, uint64_t kokkos, uint64_t reference)
{
    differences += kokkos != reference;
    std::printf("%s %s: Kokkos 0x%llx, reference 0x%llx\n",
                kokkos == reference ? "same" : "DIFFERS", what.c_str(),
                static_cast<unsigned long long>(kokkos),
                static_cast<unsigned long long>(reference));
}

static void compare_header(const dc_series &series)
{
    using Type = tools::DeviceType;
    compare("interface version", KOKKOSP_INTERFACE_VERSION, series.interface_version);
    compare("Serial", uint32_t(Type::Serial), DC_TYPE_SERIAL);
    compare("OpenMP", uint32_t(Type::OpenMP), DC_TYPE_OPENMP);
    compare("Cuda", uint32_t(Type::Cuda), DC_TYPE_CUDA);
    compare("HIP", uint32_t(Type::HIP), DC_TYPE_HIP);
    compare("HPX", uint32_t(Type::HPX), DC_TYPE_HPX);
    compare("Threads", uint32_t(Type::Threads), DC_TYPE_THREADS);
    compare("SYCL", uint32_t(Type::SYCL), DC_TYPE_SYCL);
#if KOKKOS_VERSION < 50100
    compare("number of types", uint32_t(Type::Unknown), series.type_count);
#endif
}

// Serial is type 0 on device 0, which hides every shift. A made-up execution space takes Kokkos's
// own encoder through other values.
template <tools::DeviceType type> struct Space {
    uint32_t device, instance;
    uint32_t impl_instance_id() const noexcept
    {
        return instance;
    }
};

namespace Kokkos
{
namespace Tools
{
namespace Experimental
{
template <DeviceType type> struct DeviceTypeTraits<Space<type>> {
    static constexpr DeviceType id = type;
    static int device_id(const Space<type> &space)
    {
        return static_cast<int>(space.device);
    }
};
} // namespace Experimental
} // namespace Tools
} // namespace Kokkos

static uint32_t encode(dc_dialect dialect, dc_devid_kind kind, dc_devid id)
{
    uint32_t word = UINT32_MAX;
    dc_devid_encode(dialect, kind, id, &word);
    return word;
}

template <tools::DeviceType type> static void compare_encoder(dc_dialect dialect)
{
    uint64_t equal = 0, count = 0;
    for (uint32_t device = 0; device < 128; device++) {
        for (uint32_t instance : {0u, 1u, 2u, 65536u, 131071u}) {
            uint32_t word = tools::device_id(Space<type>{device, instance});
            equal += word == encode(dialect, DC_KIND_KERNEL, {uint32_t(type), device, instance});
            count++;
        }
    }
    compare(std::string("ids encoded for ") + dc_devid_type_name(uint32_t(type)), count, equal);
}

#if KOKKOS_VERSION >= 30600
static void compare_decoder()
{
    uint64_t equal = 0, count = 0;
    for (uint32_t word = 0; word < 0x04000000; word += 257, count++) {
        auto theirs = tools::identifier_from_devid(word);
        dc_devid ours = dc_devid_unpack(word);
        equal += uint32_t(theirs.type) == ours.type && theirs.device_id == ours.device &&
                 theirs.instance_id == ours.instance;
    }
    compare("ids decoded", count, equal);
}
#endif

static std::vector<uint32_t> kernels, fences;

static void compare_callbacks(dc_dialect dialect)
{
    using Host = Kokkos::DefaultHostExecutionSpace;
    tools::set_begin_parallel_for_callback(
        [](const char *, uint32_t devid, uint64_t *) { kernels.push_back(devid); });
    Kokkos::parallel_for("oracle", Kokkos::RangePolicy<Host>(0, 1), [](int) {});
    tools::set_begin_fence_callback(
        [](const char *, uint32_t devid, uint64_t *) { fences.push_back(devid); });
    Host().fence();
    tools::set_begin_fence_callback(nullptr);

    bool counts_instances = dialect >= DC_DIALECT_NO_DEVICE;
    dc_devid host = {uint32_t(tools::DeviceTypeTraits<Host>::id), 0, counts_instances ? 1u : 0u};
    compare("kernel events", kernels.size(), 1);
    compare("fence events", fences.size(), counts_instances);
    for (uint32_t word : kernels)
        compare("kernel id", word, encode(dialect, DC_KIND_KERNEL, host));
    for (uint32_t word : fences)
        compare("fence id", word, encode(dialect, DC_KIND_INSTANCE_FENCE, host));
}

int main(int argc, char **argv)
{
    dc_release_name name = dc_release_spell(KOKKOS_VERSION);
    dc_release release = dc_release_detect(KOKKOSP_INTERFACE_VERSION, name.text);
    dc_dialect dialect = release.series->dialect;
    compare("version", KOKKOS_VERSION, release.version);
    compare_header(*release.series);
    compare_encoder<tools::DeviceType::OpenMP>(dialect);
    compare_encoder<tools::DeviceType::Cuda>(dialect);
    compare_encoder<tools::DeviceType::HIP>(dialect);
    compare_encoder<tools::DeviceType::SYCL>(dialect);
#if KOKKOS_VERSION >= 30600
    compare_decoder();
#endif
    if (std::is_same<Kokkos::DefaultExecutionSpace, Kokkos::DefaultHostExecutionSpace>::value) {
        Kokkos::ScopeGuard kokkos(argc, argv);
        compare_callbacks(dialect);
    } else {
        std::puts("left out: callbacks, since this Kokkos starts only on a GPU; see //gpu_tests");
    }
    return differences != 0;
}
