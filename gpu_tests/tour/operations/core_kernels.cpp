// The parallel patterns, with each policy, each kind of result and each way to carry a functor.
#include "operations.hpp"

#include <stdexcept>

FIRST_LAUNCH

using Grid = Kokkos::MDRangePolicy<Space, Kokkos::Rank<2>>;
using Member = Teams::member_type;

struct OnGrid {
    Vector v;
    KOKKOS_FUNCTION void operator()(int i, int j) const
    {
        v(8 * i + j) = j;
    }
    KOKKOS_FUNCTION void operator()(int i, int j, int &sum) const
    {
        sum += v(8 * i + j) % 7;
    }
};

struct InTeams {
    Vector v;
    KOKKOS_FUNCTION void operator()(const Member &team) const
    {
        v(team.league_rank()) = 1;
    }
    KOKKOS_FUNCTION void operator()(const Member &team, int &sum) const
    {
        sum += v(team.league_rank()) % 7;
    }
};

struct AddTwice {
    Vector v;
    KOKKOS_FUNCTION void operator()(int i, int &first, int &second) const
    {
        first += v(i) % 7;
        second += 1;
    }
};

struct AddColumns {
    using value_type = int[];
    Vector v;
    int value_count = n;
    KOKKOS_FUNCTION void operator()(int i, value_type sums) const
    {
        sums[i] += v(i) % 7;
    }
};

struct Accumulate {
    Vector v;
    KOKKOS_FUNCTION void operator()(int i, int &sum, bool) const
    {
        sum += v(i) % 7;
    }
};

struct Uncopyable : Touch {
    explicit Uncopyable(const Vector &view) : Touch{view}
    {
    }
    KOKKOS_FUNCTION Uncopyable(const Uncopyable &other) : Touch(other)
    {
        KOKKOS_IF_ON_HOST((throw std::runtime_error("a copy");))
    }
};

// By its size a functor travels as an argument, through constant memory or through global memory.
template <int bytes> struct Padded : Touch {
    char padding[bytes] = {};
};

OPERATION("parallel_for on a range", Kokkos::parallel_for("k", Range(exec, 0, n), Touch{a}))
OPERATION("parallel_for without a label", Kokkos::parallel_for(Range(exec, 0, n), Touch{a}))
OPERATION("parallel_for on an empty range", Kokkos::parallel_for("k", Range(exec, 0, 0), Touch{a}))
OPERATION("parallel_for on a grid",
          Kokkos::parallel_for("k", Grid(exec, {0, 0}, {8, 8}), OnGrid{a}))
OPERATION("parallel_for in teams",
          Kokkos::parallel_for("k", Teams(exec, 2, Kokkos::AUTO), InTeams{a}))
OPERATION("parallel_for with level 0 scratch",
          Kokkos::parallel_for("k", Teams(exec, 2, 1).set_scratch_size(0, Kokkos::PerTeam(64)),
                               InTeams{a}))
OPERATION("parallel_for with level 1 scratch",
          Kokkos::parallel_for("k", Teams(exec, 2, 1).set_scratch_size(1, Kokkos::PerTeam(64)),
                               InTeams{a}))
OPERATION("parallel_for of 5 kB", Kokkos::parallel_for("k", Range(exec, 0, n), Padded<5000>{{a}}))
OPERATION("parallel_for of 40 kB", Kokkos::parallel_for("k", Range(exec, 0, n), Padded<40000>{{a}}))
OPERATION("parallel_for with a hint",
          Kokkos::parallel_for(
              "k", KE::require(Range(exec, 0, n), KE::WorkItemProperty::HintLightWeight), Touch{a}))
OPERATION("parallel_for that throws",
          CAUGHT(Kokkos::parallel_for("k", Range(exec, 0, n), Uncopyable(a))))

OPERATION("parallel_reduce to a value",
          Kokkos::parallel_reduce("k", Range(exec, 0, n), Add{a}, result))
OPERATION("parallel_reduce to a View",
          Kokkos::parallel_reduce("k", Range(exec, 0, n), Add{a}, scalar))
OPERATION("parallel_reduce to a host View",
          Kokkos::parallel_reduce("k", Range(exec, 0, n), Add{a}, Kokkos::subview(host, 0)))
OPERATION("parallel_reduce with a reducer",
          Kokkos::parallel_reduce("k", Range(exec, 0, n), Add{a}, Kokkos::Sum<int>(result)))
OPERATION("parallel_reduce on an empty range",
          Kokkos::parallel_reduce("k", Range(exec, 0, 0), Add{a}, result))
OPERATION("parallel_reduce to an array",
          Kokkos::parallel_reduce("k", Range(exec, 0, n), AddColumns{a}, host))
OPERATION_AFTER("parallel_reduce to two values", (int other),
                Kokkos::parallel_reduce("k", Range(exec, 0, n), AddTwice{a}, result, other))
OPERATION("parallel_reduce to a value and a View",
          Kokkos::parallel_reduce("k", Range(exec, 0, n), AddTwice{a}, result, scalar))
OPERATION("parallel_reduce on a grid",
          Kokkos::parallel_reduce("k", Grid(exec, {0, 0}, {8, 8}), OnGrid{a}, result))
OPERATION("parallel_reduce in teams",
          Kokkos::parallel_reduce("k", Teams(exec, 2, Kokkos::AUTO), InTeams{a}, result))
OPERATION("parallel_reduce with level 1 scratch",
          Kokkos::parallel_reduce("k", Teams(exec, 2, 32).set_scratch_size(1, Kokkos::PerTeam(64)),
                                  InTeams{a}, scalar))

OPERATION("parallel_scan", Kokkos::parallel_scan("k", Range(exec, 0, n), Accumulate{a}))
OPERATION("parallel_scan to a value",
          Kokkos::parallel_scan("k", Range(exec, 0, n), Accumulate{a}, result))
OPERATION("parallel_scan to a View",
          Kokkos::parallel_scan("k", Range(exec, 0, n), Accumulate{a}, scalar))

OPERATION("TeamPolicy::team_size_max",
          Teams(exec, 2, 1).team_size_max(InTeams{a}, Kokkos::ParallelForTag{}))
OPERATION("TeamPolicy::team_size_recommended",
          Teams(exec, 2, 1).team_size_recommended(InTeams{a}, Kokkos::ParallelReduceTag{}))
