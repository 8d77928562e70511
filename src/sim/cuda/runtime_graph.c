/* The stand-in libcudart: graphs. */
#include <cuda_runtime_api.h>

#include "src/sim/cuda/runtime.h"

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned flags)
{
    WITH_CONTEXT(DRIVER(cuGraphCreate)(graph, flags));
}

cudaError_t cudaGraphClone(cudaGraph_t *clone, cudaGraph_t graph)
{
    WITH_CONTEXT(DRIVER(cuGraphClone)(clone, graph));
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph)
{
    WITH_CONTEXT(DRIVER(cuGraphDestroy)(graph));
}

static CUcontext current_context(void)
{
    CUcontext context = NULL;
    DRIVER(cuCtxGetCurrent)(&context);
    return context;
}

static CUDA_KERNEL_NODE_PARAMS for_driver(const struct cudaKernelNodeParams *kernel)
{
    CUDA_KERNEL_NODE_PARAMS out = {.gridDimX = kernel->gridDim.x,
                                   .gridDimY = kernel->gridDim.y,
                                   .gridDimZ = kernel->gridDim.z,
                                   .blockDimX = kernel->blockDim.x,
                                   .blockDimY = kernel->blockDim.y,
                                   .blockDimZ = kernel->blockDim.z,
                                   .sharedMemBytes = kernel->sharedMemBytes,
                                   .kernelParams = kernel->kernelParams,
                                   .extra = kernel->extra,
                                   .ctx = current_context()};
    DRIVER(cuKernelGetFunction)(&out.func, (CUkernel)sim_kernel_of(kernel->func));
    return out;
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *after, size_t count,
                                   const struct cudaKernelNodeParams *kernel)
{
    CUDA_KERNEL_NODE_PARAMS converted = for_driver(kernel);
    WITH_CONTEXT(DRIVER(cuGraphAddKernelNode)(node, graph, after, count, &converted));
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node,
                                         const struct cudaKernelNodeParams *kernel)
{
    CUDA_KERNEL_NODE_PARAMS converted = for_driver(kernel);
    WITH_CONTEXT(DRIVER(cuGraphKernelNodeSetParams)(node, &converted));
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                  const cudaGraphNode_t *after, size_t count)
{
    WITH_CONTEXT(DRIVER(cuGraphAddEmptyNode)(node, graph, after, count));
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                 const cudaGraphNode_t *after, size_t count,
                                 const struct cudaHostNodeParams *host)
{
    CUDA_HOST_NODE_PARAMS converted = {host->fn, host->userData};
    WITH_CONTEXT(DRIVER(cuGraphAddHostNode)(node, graph, after, count, &converted));
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                       const cudaGraphNode_t *after, size_t count,
                                       cudaGraph_t child)
{
    WITH_CONTEXT(DRIVER(cuGraphAddChildGraphNode)(node, graph, after, count, child));
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *after, size_t count,
                                   const struct cudaMemsetParams *fill)
{
    CUDA_MEMSET_NODE_PARAMS converted = {(CUdeviceptr)fill->dst, fill->pitch, fill->value,
                                         fill->elementSize,      fill->width, fill->height};
    WITH_CONTEXT(
        DRIVER(cuGraphAddMemsetNode)(node, graph, after, count, &converted, current_context()));
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t *node, cudaGraph_t graph,
                                     const cudaGraphNode_t *after, size_t count, void *to,
                                     const void *from, size_t size, enum cudaMemcpyKind kind)
{
    (void)kind;
    CUDA_MEMCPY3D copy = {.srcMemoryType = CU_MEMORYTYPE_UNIFIED,
                          .srcDevice = (CUdeviceptr)from,
                          .dstMemoryType = CU_MEMORYTYPE_UNIFIED,
                          .dstDevice = (CUdeviceptr)to,
                          .WidthInBytes = size,
                          .Height = 1,
                          .Depth = 1};
    WITH_CONTEXT(DRIVER(cuGraphAddMemcpyNode)(node, graph, after, count, &copy, current_context()));
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count)
{
    WITH_CONTEXT(DRIVER(cuGraphGetNodes)(graph, nodes, count));
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, enum cudaGraphNodeType *type)
{
    WITH_CONTEXT(DRIVER(cuGraphNodeGetType)(node, (CUgraphNodeType *)type));
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t *child)
{
    WITH_CONTEXT(DRIVER(cuGraphChildGraphNodeGetGraph)(node, child));
}

cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char *path, unsigned flags)
{
    WITH_CONTEXT(DRIVER(cuGraphDebugDotPrint)(graph, path, flags));
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *executable, cudaGraph_t graph,
                                 unsigned long long flags)
{
    WITH_CONTEXT(DRIVER(cuGraphInstantiateWithFlags)(executable, graph, flags));
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *executable, cudaGraph_t graph,
                                          unsigned long long flags)
{
    WITH_CONTEXT(DRIVER(cuGraphInstantiateWithFlags)(executable, graph, flags));
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t executable, unsigned long long *flags)
{
    WITH_CONTEXT(DRIVER(cuGraphExecGetFlags)(executable, (cuuint64_t *)flags));
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo *info)
{
    WITH_CONTEXT(DRIVER(cuGraphExecUpdate)(executable, graph, (CUgraphExecUpdateResultInfo *)info));
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable)
{
    WITH_CONTEXT(DRIVER(cuGraphExecDestroy)(executable));
}
