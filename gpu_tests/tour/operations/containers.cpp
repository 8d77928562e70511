// The containers.
#include "operations.hpp"

#include <Kokkos_Bitset.hpp>
#include <Kokkos_DualView.hpp>
#include <Kokkos_DynamicView.hpp>
#include <Kokkos_OffsetView.hpp>
#include <Kokkos_ScatterView.hpp>
#include <Kokkos_UnorderedMap.hpp>

FIRST_LAUNCH

using Kokkos::view_alloc;
using Kokkos::WithoutInitializing;

using Dual = Kokkos::DualView<int *, Space>;

OPERATION("DualView", Dual v(alloc, n))
OPERATION("DualView without initializing", Dual v(view_alloc(exec, WithoutInitializing, "v"), n))
OPERATION_AFTER("DualView::sync_device", (Dual v(alloc, n); v.modify_host()), v.sync_device(exec))
OPERATION_AFTER("DualView::sync_host", (Dual v(alloc, n); v.modify_device()), v.sync_host(exec))
OPERATION_AFTER("DualView::sync", (Dual v(alloc, n); v.modify_host()), v.sync<Space>(exec))
OPERATION_AFTER("DualView::resize", (Dual v(alloc, 8)), v.resize(on, n))
OPERATION_AFTER("DualView::realloc", (Dual v(alloc, 8)), v.realloc(on, n))
OPERATION_AFTER("DualView::realloc to the same size", (Dual v(alloc, n)), v.realloc(on, n))
OPERATION_AFTER("deep_copy of a DualView", (Dual v(alloc, n), w(alloc, n)),
                Kokkos::deep_copy(exec, v, w))

using Growing = KE::DynamicView<int *, Space>;

OPERATION("DynamicView", Growing v(alloc, 8, n))
OPERATION_AFTER("create_mirror of a DynamicView", (Growing v(alloc, 8, n); v.resize_serial(8)),
                auto w = Kokkos::create_mirror(view_alloc(exec, Memory()), v))
OPERATION_AFTER("deep_copy of a DynamicView",
                (Growing v(alloc, 8, n), w(alloc, 8, n); v.resize_serial(8); w.resize_serial(8)),
                Kokkos::deep_copy(exec, v, w))

using Offset = KE::OffsetView<int *, Space>;

OPERATION("OffsetView", Offset v(alloc, std::pair<int64_t, int64_t>(-4, 4)))
OPERATION_AFTER("create_mirror of an OffsetView", (Offset v(a, {-4})),
                auto w = Kokkos::create_mirror(view_alloc(exec, Memory()), v))

using Scatter = KE::ScatterView<int *, Vector::array_layout, Space>;

OPERATION("ScatterView", Scatter v(alloc, n))
OPERATION("ScatterView of a View", Scatter v(exec, a))
OPERATION_AFTER("ScatterView::reset", (Scatter v(alloc, n)), v.reset(exec))
OPERATION_AFTER("ScatterView::reset_except", (Scatter v(alloc, n)), v.reset_except(exec, a))
OPERATION_AFTER("ScatterView::resize", (Scatter v(alloc, 8)), v.resize(on, n))
OPERATION_AFTER("ScatterView::realloc", (Scatter v(alloc, 8)), v.realloc(on, n))
OPERATION_AFTER("contribute", (Scatter v(alloc, n); Vector sum = a), KE::contribute(exec, sum, v))

#if KOKKOS_VERSION >= 40200
OPERATION("Bitset", Kokkos::Bitset<Space> bits(alloc, n))
OPERATION("UnorderedMap", Kokkos::UnorderedMap<int, int, Space> map(alloc, n))
OPERATION("UnorderedMap as a set", Kokkos::UnorderedMap<int, void, Space> set(alloc, n))
#endif
