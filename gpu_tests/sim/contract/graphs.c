/* Graphs that are built node by node, as Kokkos builds them, and captures that span two streams. */
#include <string.h>

#include "gpu_tests/sim/contract/contract.h"
#include "gpu_tests/sim/contract/kernels.h"

static char order[8];

static void say(void *word)
{
    strncat(order, word, sizeof order - strlen(order) - 1);
}

static cudaGraphNode_t add_word(cudaGraph_t graph, const char *word)
{
    cudaGraphNode_t node = NULL;
    OK(cudaGraphAddHostNode(&node, graph, NULL, 0,
                            &(struct cudaHostNodeParams){say, (void *)word}));
    return node;
}

static void connect(cudaGraph_t graph, cudaGraphNode_t from, cudaGraphNode_t to)
{
#if CUDA_VERSION >= 13000
    OK(cudaGraphAddDependencies(graph, &from, &to, NULL, 1));
#else
    OK(cudaGraphAddDependencies(graph, &from, &to, 1));
#endif
}

/* The graph is destroyed before its executable form runs. */
static void expect_order(cudaGraph_t graph, cudaStream_t stream, const char *wanted)
{
    cudaGraphExec_t executable = NULL;
    *order = '\0';
    OK(cudaGraphInstantiate(&executable, graph, 0));
    OK(cudaGraphDestroy(graph));
    OK(cudaGraphLaunch(executable, stream));
    OK(cudaStreamSynchronize(stream));
    OK(strcmp(order, wanted));
    OK(cudaGraphExecDestroy(executable));
}

static void check_edges(cudaStream_t stream)
{
    cudaGraph_t graph, child;
    cudaGraphNode_t middle, nodes[4];
    size_t count = 4;
    OK(cudaGraphCreate(&graph, 0));
    OK(cudaGraphCreate(&child, 0));
    add_word(child, "b");
    cudaGraphNode_t last = add_word(graph, "c"), first = add_word(graph, "a");
    OK(cudaGraphAddChildGraphNode(&middle, graph, &first, 1, child));
    OK(cudaGraphDestroy(child));
    connect(graph, middle, last);
    OK(cudaGraphGetNodes(graph, nodes, &count));
    EXPECT(count == 3 && nodes[0] == last && nodes[3] == NULL, true);
    expect_order(graph, stream, "abc");
}

static void check_copied_arguments(void)
{
    cudaGraph_t graph;
    cudaGraphNode_t node;
    CUDA_KERNEL_NODE_PARAMS got;
    int *out = NULL;
    large_argument many = {.values[999] = 5};
    void *arguments[] = {&out, &many};
    dim3 one = {1, 1, 1};
    struct cudaKernelNodeParams kernel = {
        (void *)plain_kernels().large, one, one, 0, arguments, NULL};
    OK(cudaGraphCreate(&graph, 0));
    OK(cudaGraphAddKernelNode(&node, graph, NULL, 0, &kernel));
    many.values[999] = 6;
    if (OK(DRIVER(cuGraphKernelNodeGetParams)(node, &got)))
        EXPECT(((large_argument *)got.kernelParams[1])->values[999], 5);
    OK(cudaGraphDestroy(graph));
}

static void check_fork_and_join(cudaStream_t stream)
{
    cudaStream_t side;
    cudaEvent_t event;
    cudaGraph_t graph = NULL;
    enum cudaStreamCaptureStatus status;
    OK(cudaStreamCreate(&side));
    OK(cudaEventCreate(&event));
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    OK(cudaLaunchHostFunc(stream, say, "a"));
    OK(cudaEventRecord(event, stream));
    OK(cudaStreamWaitEvent(side, event, 0));
    OK(cudaLaunchHostFunc(side, say, "b"));
    OK(cudaEventRecord(event, side));
    OK(cudaStreamWaitEvent(stream, event, 0));
    OK(cudaLaunchHostFunc(stream, say, "c"));
    OK(cudaStreamEndCapture(stream, &graph));
    OK(cudaStreamIsCapturing(side, &status));
    EXPECT(status, cudaStreamCaptureStatusNone);
    expect_order(graph, stream, "abc");
    OK(cudaEventDestroy(event) | cudaStreamDestroy(side));
}

static void say_if_sound(cudaStream_t stream, cudaError_t status, void *word)
{
    if (stream && !status)
        say(word);
}

static void check_host_calls(cudaStream_t stream)
{
    *order = '\0';
    OK(cudaLaunchHostFunc(stream, say, "a"));
    OK(cudaStreamAddCallback(stream, say_if_sound, "b", 0));
    OK(cudaStreamSynchronize(stream));
    OK(strcmp(order, "ab"));
}

void check_graphs(void)
{
    cudaStream_t stream;
    OK(cudaSetDevice(0));
    OK(cudaStreamCreate(&stream));
    check_host_calls(stream);
    check_edges(stream);
    check_copied_arguments();
    check_fork_and_join(stream);
    OK(cudaStreamDestroy(stream));
}
