// The algorithms that reorder through Views of their own, and random numbers.
#include "algorithms.hpp"

#include <Kokkos_Random.hpp>
#include <Kokkos_Sort.hpp>

FIRST_LAUNCH

OPERATION("rotate", KE::rotate(exec, a, 3))
OPERATION("rotate past the middle", KE::rotate(exec, a, n - 3))
OPERATION("shift_left", KE::shift_left(exec, a, 3))
OPERATION("shift_right", KE::shift_right(exec, a, 3))

using Bins = Kokkos::BinOp1D<Vector>;
using BinSort = Kokkos::BinSort<Vector, Bins>;

OPERATION_AFTER("BinSort", (Vector keys(alloc, n)), BinSort sorter(exec, keys, Bins(4, 0, 8)))
OPERATION_AFTER("BinSort::create_permute_vector",
                (Vector keys(alloc, n); BinSort sorter(exec, keys, Bins(4, 0, 8), true);
                 Kokkos::fence()),
                sorter.create_permute_vector(exec))
OPERATION_AFTER("BinSort::sort",
                (Vector keys(alloc, n); BinSort sorter(exec, keys, Bins(4, 0, 8)); Kokkos::fence();
                 sorter.create_permute_vector(exec)),
                sorter.sort(exec, a))

OPERATION_AFTER("sort of a part", (Vector keys(alloc, n)), Kokkos::sort(exec, keys, 8, 16))

using Pool64 = Kokkos::Random_XorShift64_Pool<Space>;
using Pool1024 = Kokkos::Random_XorShift1024_Pool<Space>;

// Before 4.7 a pool takes no instance, so there is none on the given device to fill from.
#if KOKKOS_VERSION >= 40700
OPERATION("Random_XorShift64_Pool", Pool64 pool(exec, 1, n))
OPERATION("Random_XorShift1024_Pool", Pool1024 pool(exec, 1, n))
OPERATION_AFTER("fill_random", (Pool64 pool(exec, 1, n)), Kokkos::fill_random(exec, a, pool, 9))
OPERATION_AFTER("fill_random between bounds", (Pool1024 pool(exec, 1, n)),
                Kokkos::fill_random(exec, a, pool, 1, 9))
#endif
