// The functors of the standard algorithms.
#ifndef TOUR_ALGORITHMS_HPP
#define TOUR_ALGORITHMS_HPP

#include "operations.hpp"

// Some algorithms assert what their kernels have computed, and a simulated node computes nothing.
#undef KOKKOS_ASSERT
#define KOKKOS_ASSERT(...)
#ifndef NDEBUG
#define NDEBUG
#endif
#include <cassert>

#include <Kokkos_StdAlgorithms.hpp>

struct IsOdd {
    KOKKOS_FUNCTION bool operator()(int x) const
    {
        return x % 2;
    }
};

struct Halve {
    KOKKOS_FUNCTION int operator()(int x) const
    {
        return x / 2;
    }
};

struct Larger {
    KOKKOS_FUNCTION int operator()(int x, int y) const
    {
        return x < y ? y : x;
    }
};

struct One {
    KOKKOS_FUNCTION int operator()() const
    {
        return 1;
    }
};

struct Clear {
    KOKKOS_FUNCTION void operator()(int &x) const
    {
        x = 0;
    }
};

#endif
