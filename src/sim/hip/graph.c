/* The stand-in libamdhip64: graphs. */
#include "src/sim/model/graph.h"
#include "src/sim/hip/runtime.h"

/* What every call that adds a node begins with. */
#define NEW_NODE sim_graph_node **node, sim_graph *graph, sim_graph_node *const *after, size_t count
#define ADD(...) TRY(sim_graph_add(graph, after, count, (sim_work){__VA_ARGS__}, node))

typedef struct {
    sim_extent block;
    void **extra;
    const void *stub;
    sim_extent grid;
    void **arguments;
    unsigned shared;
} kernel_node;

int hipGraphCreate(sim_graph **graph, unsigned flags)
{
    TRY(flags ? SIM_INVALID_VALUE : sim_graph_create(graph));
}

int hipGraphClone(sim_graph **clone, sim_graph *graph)
{
    TRY(sim_graph_instantiate(graph, 0, clone));
}

int hipGraphDestroy(sim_graph *graph)
{
    TRY(sim_graph_destroy(graph));
}

int hipGraphAddKernelNode(NEW_NODE, const kernel_node *kernel)
{
    ADD(SIM_WORK_KERNEL, .launch = {sim_kernel_of(kernel->stub), kernel->grid, kernel->block,
                                    kernel->shared, kernel->arguments});
}

int hipGraphAddEmptyNode(NEW_NODE)
{
    ADD(.type = SIM_WORK_EMPTY);
}

int hipGraphAddHostNode(NEW_NODE, const sim_host_call *host)
{
    ADD(SIM_WORK_HOST, .host = *host);
}

int hipGraphAddChildGraphNode(NEW_NODE, sim_graph *child)
{
    ADD(SIM_WORK_GRAPH, .graph = child);
}

int hipGraphAddMemcpyNode1D(NEW_NODE, void *to, const void *from, size_t size)
{
    ADD(SIM_WORK_COPY, .copy = {to, from, size, 1, 0, 0});
}

int hipGraphAddDependencies(sim_graph *graph, sim_graph_node *const *from,
                            sim_graph_node *const *to, size_t count)
{
    TRY(sim_graph_connect(graph, from, to, count));
}

int hipGraphGetNodes(sim_graph *graph, sim_graph_node **nodes, size_t *count)
{
    TRY(sim_graph_nodes(graph, nodes, count));
}

int hipGraphGetEdges(sim_graph *graph, sim_graph_node **from, sim_graph_node **to, size_t *count)
{
    TRY(sim_graph_edges(graph, from, to, count));
}

int hipGraphNodeGetType(sim_graph_node *node, int *type)
{
    TRY(node ? DONE(*type = (int)node->work.type) : SIM_INVALID_VALUE);
}

int hipGraphDebugDotPrint(sim_graph *graph, const char *path, unsigned flags)
{
    (void)flags;
    TRY(sim_graph_print(graph, path));
}

/* The further arguments are for a log of errors. */
int hipGraphInstantiate(sim_graph **executable, sim_graph *graph)
{
    TRY(sim_graph_instantiate(graph, 0, executable));
}

int hipGraphInstantiateWithFlags(sim_graph **executable, sim_graph *graph, unsigned long long flags)
{
    TRY(sim_graph_instantiate(graph, flags, executable));
}

int hipGraphExecUpdate(sim_graph *executable, sim_graph *graph, sim_graph_node **failed,
                       int *result)
{
    TRY((*failed = NULL, *result = 0, sim_graph_update(executable, graph)));
}

int hipGraphExecDestroy(sim_graph *executable)
{
    TRY(sim_graph_destroy(executable));
}
