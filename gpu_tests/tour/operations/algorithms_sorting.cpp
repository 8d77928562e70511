// Sorting, which Kokkos leaves to the vendor's library where it has one.
#include "operations.hpp"

#include <Kokkos_Sort.hpp>

FIRST_LAUNCH

OPERATION("sort", Kokkos::sort(exec, a))
#if KOKKOS_VERSION >= 40200
OPERATION("sort with a comparator", Kokkos::sort(exec, a, Less{}))
#endif
#if KOKKOS_VERSION >= 40300
OPERATION("sort_by_key", KE::sort_by_key(exec, a, b, Less{}))
#endif
