// Views: their allocation, copies, mirrors and sizes.
#include "operations.hpp"

FIRST_LAUNCH

using Matrix = Kokkos::View<int **, Kokkos::LayoutLeft, Space>;
using RowMatrix = Kokkos::View<int **, Kokkos::LayoutRight, Space>;
using Kokkos::view_alloc;
using Kokkos::WithoutInitializing;

struct Object {
    KOKKOS_FUNCTION Object() : value(1)
    {
    }
    KOKKOS_FUNCTION ~Object()
    {
        value = 0;
    }
    int value;
};
using Objects = Kokkos::View<Object *, Space>;

OPERATION("View", Vector v(alloc, n))
OPERATION("View without initializing", Vector v(view_alloc(exec, WithoutInitializing, "v"), n))
OPERATION("View of 1 MB", Vector v(alloc, 1 << 18))
OPERATION("View of no elements", Vector v(alloc, 0))
OPERATION("View of objects", Objects v(alloc, n))
OPERATION("View too large to allocate", CAUGHT(Vector v(alloc, size_t{1} << 50)))
OPERATION_AFTER("View, destroyed", (Vector v(alloc, n)), v = {})
OPERATION_AFTER("View of objects, destroyed", (Objects v(alloc, n)), v = {})
#ifdef KOKKOS_HAS_SHARED_SPACE
OPERATION("View in SharedSpace", Kokkos::View<int *, Kokkos::SharedSpace> v(alloc, n))
#endif
#ifdef KOKKOS_HAS_SHARED_HOST_PINNED_SPACE
OPERATION("View in SharedHostPinnedSpace",
          Kokkos::View<int *, Kokkos::Device<Space, Kokkos::SharedHostPinnedSpace>> v(alloc, n))
#endif
#if KOKKOS_VERSION >= 40300
OPERATION_AFTER("memory_space::allocate",
                (auto release = [](void *p) { Memory().deallocate("v", p, n); }),
                std::unique_ptr<void, decltype(release)> p(Memory().allocate(exec, "v", n),
                                                           release))
#endif

OPERATION("deep_copy of zero", Kokkos::deep_copy(exec, a, 0))
OPERATION("deep_copy of a value", Kokkos::deep_copy(exec, a, 1))
OPERATION("deep_copy of a value to the host", Kokkos::deep_copy(exec, host, 1))
OPERATION_AFTER("deep_copy of a value, with gaps", (Matrix m(alloc, 8, 8)),
                Kokkos::deep_copy(exec, Matrix(m, std::pair(0, 4), Kokkos::ALL), 1))
OPERATION("deep_copy of a value to a scalar", Kokkos::deep_copy(exec, scalar, 1))
OPERATION("deep_copy of a scalar to a value", Kokkos::deep_copy(exec, result, scalar); exec.fence())
OPERATION_AFTER("deep_copy of a scalar", (Scalar s(alloc)), Kokkos::deep_copy(exec, s, scalar))
OPERATION("deep_copy on the device", Kokkos::deep_copy(exec, b, a))
OPERATION("deep_copy to the device", Kokkos::deep_copy(exec, a, host))
OPERATION("deep_copy to the host", Kokkos::deep_copy(exec, host, a))
OPERATION_AFTER("deep_copy on the host", (HostVector h("h", n)), Kokkos::deep_copy(exec, h, host))
OPERATION("deep_copy to itself", Kokkos::deep_copy(exec, a, a))
OPERATION("deep_copy of no elements", Kokkos::deep_copy(exec, Vector(), Vector()))
OPERATION("deep_copy that throws", CAUGHT(Kokkos::deep_copy(exec, a, Vector(b, std::pair(0, 8)))))
OPERATION_AFTER("deep_copy between layouts", (Matrix m(alloc, 8, 8); RowMatrix r(alloc, 8, 8)),
                Kokkos::deep_copy(exec, m, r))

OPERATION("create_mirror", auto v = Kokkos::create_mirror(view_alloc(exec, Memory()), host))
OPERATION("create_mirror without initializing",
          auto v = Kokkos::create_mirror(view_alloc(exec, Memory(), WithoutInitializing), host))
OPERATION("create_mirror_view",
          auto v = Kokkos::create_mirror_view(view_alloc(exec, Memory()), host))
OPERATION("create_mirror_view_and_copy to the device",
          auto v = Kokkos::create_mirror_view_and_copy(view_alloc(exec, Memory()), host))

OPERATION_AFTER("resize", (Vector v(alloc, 8)), Kokkos::resize(on, v, n))
OPERATION_AFTER("resize without initializing", (Vector v(alloc, 8)),
                Kokkos::resize(view_alloc(exec, WithoutInitializing), v, n))
OPERATION_AFTER("resize to a layout", (Vector v(alloc, 8)),
                Kokkos::resize(on, v, Vector::array_layout(n)))
OPERATION_AFTER("realloc", (Vector v(alloc, 8)), Kokkos::realloc(on, v, n))
OPERATION_AFTER("realloc to the same size", (Vector v(alloc, n)), Kokkos::realloc(on, v, n))
OPERATION_AFTER("realloc to a layout", (Vector v(alloc, 8)),
                Kokkos::realloc(on, v, Vector::array_layout(n)))
