// Finds the id of this process's default stream, and tells which fences wait for that stream.
// It fails if Kokkos::fence() is not among them. Try it with --kokkos-device-id=3.
#include <Kokkos_Core.hpp>
#include <cstdio>

#include "waits_for.h"

namespace
{
const dc_dialect dialect =
    dc_dialect_guess(KOKKOSP_INTERFACE_VERSION, KOKKOS_VERSION == 30600 ? "3.6.0" : nullptr);

uint32_t default_id;
int default_fences;

void on_fence(const char *label, uint32_t fence_id, uint64_t *)
{
    bool waits = waits_for(dialect, fence_id, default_id);
    default_fences += waits;
    std::printf("fence 0x%08x %s: %s\n", fence_id, waits ? "waits for it" : "does not", label);
}
} // namespace

int main(int argc, char **argv)
{
    Kokkos::ScopeGuard kokkos(argc, argv);
    Kokkos::DefaultExecutionSpace space;
    default_id = Kokkos::Tools::Experimental::device_id(space);
    std::printf("the default instance is 0x%08x\n", default_id);
    if (dialect < DC_DIALECT_NO_DEVICE) {
        std::puts("Kokkos reports its own fences only from 3.5 on");
        return 77;
    }

    // This takes the callback from any tool that is loaded, the checker too.
    Kokkos::Tools::Experimental::set_begin_fence_callback(on_fence);
    space.fence();
    Kokkos::fence();
    Kokkos::Tools::Experimental::set_begin_fence_callback(nullptr);
    return default_fences >= 2 ? 0 : 1;
}
