/* The stand-in libcuda: graphs. */
#include "src/sim/cuda/driver.h"
#include "src/sim/model/process.h"

#define GRAPH(handle) ((sim_graph *)(handle))
#define NODE(handle) ((sim_graph_node *)(handle))
#define NODES(handles) ((sim_graph_node **)(handles))

CUresult cuGraphCreate(CUgraph *graph, unsigned flags)
{
    TRACED(cuGraphCreate, sim_graph_create((sim_graph **)graph), graph, flags);
}

CUresult cuGraphClone(CUgraph *clone, CUgraph graph)
{
    TRACED(cuGraphClone, sim_graph_instantiate(GRAPH(graph), 0, (sim_graph **)clone), clone, graph);
}

CUresult cuGraphDestroy(CUgraph graph)
{
    TRACED(cuGraphDestroy, sim_graph_destroy(GRAPH(graph)), graph);
}

static int add(CUgraphNode *node, CUgraph graph, const CUgraphNode *after, size_t count,
               sim_work work)
{
    int status = sim_graph_add(GRAPH(graph), NODES(after), count, work, NODES(node));
    if (!status)
        sim_driver_trace_node(NODE(*node));
    return status;
}

static sim_work kernel_work(const CUDA_KERNEL_NODE_PARAMS *from)
{
    return (sim_work){SIM_WORK_KERNEL,
                      .launch = {sim_kernel_behind(from->func ? (void *)from->func : from->kern),
                                 {from->gridDimX, from->gridDimY, from->gridDimZ},
                                 {from->blockDimX, from->blockDimY, from->blockDimZ},
                                 from->sharedMemBytes,
                                 from->kernelParams}};
}

CUresult cuGraphAddKernelNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *after,
                              size_t count, const CUDA_KERNEL_NODE_PARAMS *kernel)
{
    TRACED(cuGraphAddKernelNode, add(node, graph, after, count, kernel_work(kernel)), node, graph,
           after, count, kernel);
}

CUresult cuGraphKernelNodeSetParams(CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS *kernel)
{
    TRACED(cuGraphKernelNodeSetParams, sim_graph_set_work(NODE(node), kernel_work(kernel)), node,
           kernel);
}

static int describe_kernel(const sim_graph_node *node, CUDA_KERNEL_NODE_PARAMS *out)
{
    if (!node || node->work.type != SIM_WORK_KERNEL)
        return SIM_INVALID_VALUE;
    const sim_launch *launch = &node->work.launch;
    *out = (CUDA_KERNEL_NODE_PARAMS){.func = sim_function_handle(launch->kernel),
                                     .gridDimX = launch->grid.x,
                                     .gridDimY = launch->grid.y,
                                     .gridDimZ = launch->grid.z,
                                     .blockDimX = launch->block.x,
                                     .blockDimY = launch->block.y,
                                     .blockDimZ = launch->block.z,
                                     .sharedMemBytes = (unsigned)launch->shared,
                                     .kernelParams = launch->arguments};
    return SIM_OK;
}

CUresult cuGraphKernelNodeGetParams(CUgraphNode node, CUDA_KERNEL_NODE_PARAMS *kernel)
{
    UNTRACED(describe_kernel(NODE(node), kernel));
}

CUresult cuGraphAddEmptyNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *after,
                             size_t count)
{
    sim_work work = {.type = SIM_WORK_EMPTY};
    TRACED(cuGraphAddEmptyNode, add(node, graph, after, count, work), node, graph, after, count);
}

CUresult cuGraphAddHostNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *after,
                            size_t count, const CUDA_HOST_NODE_PARAMS *host)
{
    sim_work work = {SIM_WORK_HOST, .host = {host->fn, host->userData}};
    TRACED(cuGraphAddHostNode, add(node, graph, after, count, work), node, graph, after, count,
           host);
}

CUresult cuGraphAddChildGraphNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *after,
                                  size_t count, CUgraph child)
{
    sim_work work = {SIM_WORK_GRAPH, .graph = GRAPH(child)};
    TRACED(cuGraphAddChildGraphNode, add(node, graph, after, count, work), node, graph, after,
           count, child);
}

CUresult cuGraphAddMemsetNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *after,
                              size_t count, const CUDA_MEMSET_NODE_PARAMS *fill, CUcontext context)
{
    sim_work work = {SIM_WORK_FILL, .fill = {(void *)fill->dst, fill->value, fill->elementSize,
                                             fill->width, fill->height, fill->pitch}};
    TRACED(cuGraphAddMemsetNode, add(node, graph, after, count, work), node, graph, after, count,
           fill, context);
}

CUresult cuGraphAddMemcpyNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *after,
                              size_t count, const CUDA_MEMCPY3D *copy, CUcontext context)
{
    if (copy->Depth > 1)
        sim_stop_for_call("cuGraphAddMemcpyNode in three dimensions");
    sim_work work = COPY_OF_ROWS(copy);
    TRACED(cuGraphAddMemcpyNode, add(node, graph, after, count, work), node, graph, after, count,
           copy, context);
}

#undef cuGraphAddDependencies
CUresult cuGraphAddDependencies(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                                size_t count)
{
    UNTRACED(sim_graph_connect(GRAPH(graph), NODES(from), NODES(to), count));
}

CUresult cuGraphAddDependencies_v2(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                                   const CUgraphEdgeData *kinds, size_t count)
{
    (void)kinds;
    return cuGraphAddDependencies(graph, from, to, count);
}

#undef cuGraphGetEdges
CUresult cuGraphGetEdges(CUgraph graph, CUgraphNode *from, CUgraphNode *to, size_t *count)
{
    UNTRACED(sim_graph_edges(GRAPH(graph), NODES(from), NODES(to), count));
}

CUresult cuGraphGetEdges_v2(CUgraph graph, CUgraphNode *from, CUgraphNode *to,
                            CUgraphEdgeData *kinds, size_t *count)
{
    CUresult result = cuGraphGetEdges(graph, from, to, count);
    for (size_t i = 0; !result && from && kinds && i < *count; i++)
        kinds[i] = (CUgraphEdgeData){0};
    return result;
}

CUresult cuGraphGetNodes(CUgraph graph, CUgraphNode *nodes, size_t *count)
{
    UNTRACED(sim_graph_nodes(GRAPH(graph), NODES(nodes), count));
}

CUresult cuGraphNodeGetType(CUgraphNode node, CUgraphNodeType *type)
{
    UNTRACED(node ? DONE(*type = (CUgraphNodeType)NODE(node)->work.type) : SIM_INVALID_VALUE);
}

CUresult cuGraphChildGraphNodeGetGraph(CUgraphNode node, CUgraph *child)
{
    UNTRACED(node && NODE(node)->work.type == SIM_WORK_GRAPH
                 ? DONE(*child = (CUgraph)NODE(node)->work.graph)
                 : SIM_INVALID_VALUE);
}

CUresult cuGraphDebugDotPrint(CUgraph graph, const char *path, unsigned flags)
{
    (void)flags;
    UNTRACED(sim_graph_print(GRAPH(graph), path));
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec *executable, CUgraph graph,
                                     unsigned long long flags)
{
    TRACED(cuGraphInstantiateWithFlags,
           sim_graph_instantiate(GRAPH(graph), flags, (sim_graph **)executable), executable, graph,
           flags);
}

CUresult cuGraphExecGetFlags(CUgraphExec executable, cuuint64_t *flags)
{
    UNTRACED(executable ? DONE(*flags = GRAPH(executable)->flags) : SIM_INVALID_VALUE);
}

CUresult cuGraphExecUpdate(CUgraphExec executable, CUgraph graph, CUgraphExecUpdateResultInfo *info)
{
    if (info)
        *info = (CUgraphExecUpdateResultInfo){.result = CU_GRAPH_EXEC_UPDATE_SUCCESS};
    TRACED(cuGraphExecUpdate, sim_graph_update(GRAPH(executable), GRAPH(graph)), executable, graph,
           info);
}

CUresult cuGraphExecDestroy(CUgraphExec executable)
{
    TRACED(cuGraphExecDestroy, sim_graph_destroy(GRAPH(executable)), executable);
}
