#include "Kokkos_Core.hpp"

#include <cstdint>
#include <cstdlib>
#include <dlfcn.h>

namespace Kokkos
{
static void *tool;

template <class... Arguments> static void tell(const char *callback, Arguments... arguments)
{
    if (void *function = tool ? dlsym(tool, callback) : nullptr)
        reinterpret_cast<void (*)(Arguments...)>(function)(arguments...);
}

ScopeGuard::ScopeGuard()
{
    if (const char *list = std::getenv("KOKKOS_TOOLS_LIBS")) {
        std::string tools = list;
        tool = dlopen(tools.substr(0, tools.find(';')).c_str(), RTLD_NOW | RTLD_GLOBAL);
    }
    tell("kokkosp_init_library", 0, uint64_t{20240906}, uint32_t{0}, static_cast<void *>(nullptr));
    tell("kokkosp_declare_metadata", "Kokkos Version", "4.6.1");
}

ScopeGuard::~ScopeGuard()
{
    tell("kokkosp_finalize_library");
}

void DefaultExecutionSpace::fence(const std::string &label) const
{
    uint64_t handle = 0;
    tell("kokkosp_begin_fence", label.c_str(), uint32_t{0x02000001}, &handle);
    tell("kokkosp_end_fence", handle);
}

void Profiling::pushRegion(const std::string &name)
{
    tell("kokkosp_push_profile_region", name.c_str());
}

void Profiling::popRegion()
{
    tell("kokkosp_pop_profile_region");
}
} // namespace Kokkos
