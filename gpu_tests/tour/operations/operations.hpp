// How an operation of the tour is written. Each is one call of Kokkos's public API that is given
// the instance `exec`, and Views that were allocated with it:
//
//     OPERATION("rotate", KE::rotate(exec, a, 3))
//     OPERATION_AFTER("resize", (Vector v(alloc, 8)), Kokkos::resize(on, v, 16))
//
// Only the call is judged as the operation: not what prepares it, nor the end of what it declares.
// An operation must be safe whatever the Views hold, since kernels do not run on a simulated node.
#ifndef TOUR_OPERATIONS_HPP
#define TOUR_OPERATIONS_HPP

#include <Kokkos_Core.hpp>

namespace KE = Kokkos::Experimental;

using Space = Kokkos::DefaultExecutionSpace;
using Memory = Space::memory_space;
using Range = Kokkos::RangePolicy<Space>;
using Teams = Kokkos::TeamPolicy<Space>;
using Scalar = Kokkos::View<int, Space>;
using Vector = Kokkos::View<int *, Space>;
using HostVector = Kokkos::View<int *, Vector::array_layout, Kokkos::HostSpace>;

constexpr int n = 64;

struct Operands {
    explicit Operands(const Space &instance)
        : exec(instance), a(Kokkos::view_alloc(exec, "a"), n), b(Kokkos::view_alloc(exec, "b"), n),
          c(Kokkos::view_alloc(exec, "c"), n), scalar(Kokkos::view_alloc(exec, "scalar")),
          host("host", n)
    {
    }
    Space exec;
    Vector a, b, c;
    Scalar scalar;
    HostVector host;
};

// The names that an operation may use.
#define USING(operands)                                                                            \
    [[maybe_unused]] const Space &exec = (operands).exec;                                          \
    [[maybe_unused]] Vector a = (operands).a, b = (operands).b, c = (operands).c;                  \
    [[maybe_unused]] const Scalar &scalar = (operands).scalar;                                     \
    [[maybe_unused]] const HostVector &host = (operands).host;                                     \
    [[maybe_unused]] const auto on = Kokkos::view_alloc(exec);                                     \
    [[maybe_unused]] const auto alloc = Kokkos::view_alloc(exec, "v");                             \
    [[maybe_unused]] int result = 0

// One functor for each pattern on a range. It holds a View, which shows whose memory it was given.
struct Touch {
    Vector v;
    KOKKOS_FUNCTION void operator()(int i) const
    {
        v(i) = i % 7;
    }
};

struct Add {
    Vector v;
    KOKKOS_FUNCTION void operator()(int i, int &sum) const
    {
        sum += v(i) % 7;
    }
};

struct Less {
    KOKKOS_FUNCTION bool operator()(int x, int y) const
    {
        return x < y;
    }
};

struct Operation {
    const char *name, *preparation, *call;
    void (*run)(const Operands &);
};

// player.cpp has these.
bool enlist_operation(const char *file, Operation operation);
bool enlist_first_launch(void (*launch)());
void begin_call();
void end_call();

// The first kernel of each source file also copies the address of Kokkos's locks to the device.
// The player gets that done beforehand, so that it is not laid to whichever operation comes first.
#define FIRST_LAUNCH                                                                               \
    namespace                                                                                      \
    {                                                                                              \
    struct Nothing {                                                                               \
        KOKKOS_FUNCTION void operator()(int) const                                                 \
        {                                                                                          \
        }                                                                                          \
    };                                                                                             \
    void launch_nothing()                                                                          \
    {                                                                                              \
        Kokkos::parallel_for("first launch", Range(0, 1), Nothing{});                              \
    }                                                                                              \
    [[maybe_unused]] const bool has_first_launch = enlist_first_launch(launch_nothing);            \
    }

// For a call that is meant to throw.
#define CAUGHT(...)                                                                                \
    try {                                                                                          \
        __VA_ARGS__;                                                                               \
    } catch (const std::exception &) {                                                             \
    }

#define OPERATION(name, ...) OPERATION_AFTER(name, (), __VA_ARGS__)
#define OPERATION_AFTER(...) TOUR_NUMBER(__COUNTER__, __VA_ARGS__)

#define TOUR_NUMBER(...) TOUR_DEFINE(__VA_ARGS__)
#define TOUR_CODE(...) __VA_ARGS__
#define TOUR_TEXT(...) #__VA_ARGS__
#define TOUR_DEFINE(number, name, preparation, ...)                                                \
    static void run_##number(const Operands &operands)                                             \
    {                                                                                              \
        USING(operands);                                                                           \
        TOUR_CODE preparation;                                                                     \
        begin_call();                                                                              \
        __VA_ARGS__;                                                                               \
        end_call();                                                                                \
    }                                                                                              \
    [[maybe_unused]] static const bool has_##number =                                              \
        enlist_operation(__FILE__, {name, TOUR_TEXT preparation, #__VA_ARGS__, run_##number});

#endif
