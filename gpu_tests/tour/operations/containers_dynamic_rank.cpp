// DynRankView, which compiles the kernels of every rank.
#include "operations.hpp"

#include <Kokkos_DynRankView.hpp>

FIRST_LAUNCH

using Ranked = Kokkos::DynRankView<int, Space>;

OPERATION("DynRankView", Ranked v(alloc, 8, 8))
OPERATION_AFTER("resize of a DynRankView", (Ranked v(alloc, 8)), Kokkos::resize(on, v, n))
OPERATION_AFTER("realloc of a DynRankView", (Ranked v(alloc, 8)), Kokkos::realloc(on, v, n))
OPERATION_AFTER("create_mirror of a DynRankView", (Ranked v(alloc, 8)),
                auto w = Kokkos::create_mirror(Kokkos::view_alloc(exec, Memory()), v))
OPERATION_AFTER("deep_copy of a DynRankView", (Ranked v(alloc, 8), w(alloc, 8)),
                Kokkos::deep_copy(exec, v, w))
