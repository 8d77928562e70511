// As much of Kokkos's API as the project uses. It tells a tool what Kokkos 4.6 with CUDA does on
// device 0, and does no work.
#pragma once
#include <string>

namespace Kokkos
{
struct ScopeGuard {
    ScopeGuard();
    ~ScopeGuard();
};

struct DefaultExecutionSpace {
    void fence(const std::string &label = "Kokkos::Cuda::fence(): Unnamed Instance Fence") const;
};

namespace Profiling
{
void pushRegion(const std::string &name);
void popRegion();
} // namespace Profiling
} // namespace Kokkos
