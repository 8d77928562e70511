// Fences, partitions, tokens and graphs.
#include "operations.hpp"

#include <Kokkos_Graph.hpp>

FIRST_LAUNCH

OPERATION("fence", exec.fence())
OPERATION("fence with a label", exec.fence("f"))
OPERATION("partition_space", auto parts = KE::partition_space(exec, 1, 1))
#ifdef KOKKOS_ENABLE_SYCL
OPERATION_AFTER("parallel_for after an instance is freed", (KE::partition_space(exec, 1, 1)),
                Kokkos::parallel_for("k", Range(exec, 0, n), Touch{a}))
#endif

template <KE::UniqueTokenScope scope> struct TakeToken {
    KE::UniqueToken<Space, scope> token;
    KOKKOS_FUNCTION void operator()(int) const
    {
        token.release(token.acquire());
    }
};

using GlobalToken = KE::UniqueToken<Space, KE::UniqueTokenScope::Global>;
using InstanceToken = KE::UniqueToken<Space, KE::UniqueTokenScope::Instance>;

// The first global token makes the locks of all, so one is made beforehand.
OPERATION_AFTER("UniqueToken, global", (GlobalToken first; Kokkos::fence()),
                Kokkos::parallel_for("k", Range(exec, 0, 1),
                                     TakeToken<KE::UniqueTokenScope::Global>{GlobalToken(exec)}))
OPERATION("UniqueToken of an instance", InstanceToken token(exec))
OPERATION("UniqueToken of a size", InstanceToken token(n, exec);
          Kokkos::parallel_for("k", Range(exec, 0, 1),
                               TakeToken<KE::UniqueTokenScope::Instance>{token}))

#if KOKKOS_VERSION >= 40500
inline auto graph_of_for(const Space &exec, const Vector &v)
{
    return KE::create_graph(
        exec, [&](auto root) { root.then_parallel_for("k", Range(exec, 0, n), Touch{v}); });
}

inline auto graph_of_reduce(const Space &exec, const Vector &v, const Scalar &sum)
{
    return KE::create_graph(
        exec, [&](auto root) { root.then_parallel_reduce("k", Range(exec, 0, n), Add{v}, sum); });
}

inline auto graph_of_branches(const Space &exec, const Vector &v, const Vector &w)
{
    return KE::create_graph(exec, [&](auto root) {
        KE::when_all(root.then_parallel_for("k", Range(exec, 0, n), Touch{v}),
                     root.then_parallel_for("k", Range(exec, 0, n), Touch{w}));
    });
}

OPERATION("Graph with then_parallel_for", auto graph = graph_of_for(exec, a))
OPERATION("Graph with then_parallel_reduce", auto graph = graph_of_reduce(exec, a, scalar))
OPERATION("Graph with when_all", auto graph = graph_of_branches(exec, a, b))
OPERATION_AFTER("Graph::instantiate", (auto graph = graph_of_for(exec, a)), graph.instantiate())
OPERATION_AFTER("Graph::submit", (auto graph = graph_of_for(exec, a)), graph.submit(exec))
OPERATION_AFTER("Graph::submit of a reduction", (auto graph = graph_of_reduce(exec, a, scalar)),
                graph.submit(exec))
#endif

#if KOKKOS_VERSION >= 40600
struct TouchFirst {
    Vector v;
    KOKKOS_FUNCTION void operator()() const
    {
        v(0) = 1;
    }
};

OPERATION("Graph with then", auto graph = KE::create_graph(exec, [&](auto root) {
                                 root.then("k", exec, TouchFirst{a});
                             }))
#endif
