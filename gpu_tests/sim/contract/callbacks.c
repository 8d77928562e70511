/* Which of the driver's calls the runtime makes, and what CUPTI tells of them. */
#include <cupti.h>
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#include "gpu_tests/sim/contract/contract.h"
#include "gpu_tests/sim/contract/kernels.h"
#include "src/inprocess/runtime/loaded.h"

#define CUPTI(name) ((__typeof__(name) *)dlsym(dc_loaded_open("libcupti"), #name))

static char heard[1024];
static struct {
    CUfunction handle;
    void **arguments;
    bool has_name;
} launched;

static void hear(const char *word)
{
    size_t length = strlen(heard);
    snprintf(heard + length, sizeof heard - length, "%s%s", length ? " " : "", word);
}

/* The real runtime also loads modules and asks questions, as it sees fit. */
static bool is_work(const char *call)
{
    static const char *const stems[] = {
        "cuMemAlloc",       "cuMemHost",       "cuMemFree",     "cuMemcpy",
        "cuMemset",         "cuLaunch",        "cuGraphAddKer", "cuGraphInstantiate",
        "cuGraphLaunch",    "cuGraphDestroy",  "cuStreamSync",  "cuStreamCreate",
        "cuGraphExecDestr", "cuStreamDestroy", "cuCtxSync",     "cuStreamEndCapture",
    };
    for (size_t i = 0; i < sizeof stems / sizeof *stems; i++)
        if (!strncmp(call, stems[i], strlen(stems[i])))
            return true;
    return false;
}

static void callback(void *unused, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                     const void *data)
{
    const CUpti_CallbackData *call = data;
    (void)unused;
    if (domain == CUPTI_CB_DOMAIN_RESOURCE) {
        hear(id == CUPTI_CBID_RESOURCE_STREAM_CREATED            ? "+stream"
             : id == CUPTI_CBID_RESOURCE_STREAM_DESTROY_STARTING ? "-stream"
                                                                 : "+node");
    } else if (call->callbackSite == CUPTI_API_EXIT && is_work(call->functionName)) {
        hear(call->functionName);
        if (id == CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel) {
            const cuLaunchKernel_params *launch = call->functionParams;
            launched.handle = launch->f;
            launched.arguments = launch->kernelParams;
            launched.has_name = call->symbolName && strstr(call->symbolName, "mixed");
        }
    }
}

#define HEARD(call, wanted)                                                                        \
    do {                                                                                           \
        *heard = '\0';                                                                             \
        if (OK(call) && !OK(strcmp(heard, wanted)))                                                \
            printf("  heard '%s' for %s\n", heard, #call);                                         \
    } while (0)

static void check_memory_calls(cudaStream_t s)
{
    char host[64] = "", *device, *managed, *pinned, *pooled;
    const void *table = plain_kernels().table;
    HEARD(cudaMalloc((void **)&device, 128), "cuMemAlloc_v2");
    HEARD(cudaMallocManaged((void **)&managed, 64, cudaMemAttachGlobal), "cuMemAllocManaged");
    HEARD(cudaMallocHost((void **)&pinned, 64), "cuMemHostAlloc");
    HEARD(cudaMallocAsync((void **)&pooled, 64, s), "cuMemAllocAsync");
    HEARD(cudaMemset(device, 0, 8), "cuMemsetD8_v2");
    HEARD(cudaMemsetAsync(device, 0, 8, s), "cuMemsetD8Async");
    HEARD(cudaMemsetAsync(device, 0, 0, s), "");
    HEARD(cudaMemcpy(device, host, 8, cudaMemcpyDefault), "cuMemcpy");
    HEARD(cudaMemcpy(device, host, 8, cudaMemcpyHostToDevice), "cuMemcpyHtoD_v2");
    HEARD(cudaMemcpy(host, device, 8, cudaMemcpyDeviceToHost), "cuMemcpyDtoH_v2");
    HEARD(cudaMemcpy(device + 8, device, 8, cudaMemcpyDeviceToDevice), "cuMemcpyDtoD_v2");
    HEARD(cudaMemcpyAsync(managed, device, 8, cudaMemcpyDefault, s), "cuMemcpyAsync");
    HEARD(cudaMemcpyAsync(managed, device, 0, cudaMemcpyDefault, s), "");
    HEARD(cudaMemcpyAsync(device, pinned, 8, cudaMemcpyHostToDevice, s), "cuMemcpyHtoDAsync_v2");
    HEARD(cudaMemcpyAsync(pinned, device, 8, cudaMemcpyDeviceToHost, s), "cuMemcpyDtoHAsync_v2");
    HEARD(cudaMemcpyAsync(pooled, device, 8, cudaMemcpyDeviceToDevice, s), "cuMemcpyDtoDAsync_v2");
    HEARD(cudaMemcpy2D(device, 16, host, 16, 8, 2, cudaMemcpyDefault), "cuMemcpy2DUnaligned_v2");
    HEARD(cudaMemcpy2DAsync(device, 16, pinned, 16, 8, 2, cudaMemcpyDefault, s),
          "cuMemcpy2DAsync_v2");
    HEARD(cudaMemcpyToSymbol(table, host, 8, 0, cudaMemcpyHostToDevice), "cuMemcpyHtoD_v2");
    HEARD(cudaMemcpyToSymbolAsync(table, pinned, 8, 0, cudaMemcpyHostToDevice, s),
          "cuMemcpyHtoDAsync_v2");
    HEARD(cudaFreeAsync(pooled, s), "cuMemFreeAsync");
    HEARD(cudaStreamSynchronize(s), "cuStreamSynchronize");
    HEARD(cudaFreeHost(pinned), "cuMemFreeHost");
    HEARD(cudaFree(managed), "cuMemFree_v2");
    HEARD(cudaFree(device), "cuMemFree_v2");
    HEARD(cudaFree(NULL), "cuMemFree_v2");
}

static cudaError_t launch_by_chevrons(cudaStream_t s)
{
    plain_kernels().launch_none(s);
    return cudaGetLastError();
}

static void check_launch_calls(cudaStream_t s)
{
    const void *mixed = plain_kernels().mixed;
    int *out;
    char small = 0;
    odd_argument odd = {""};
    double wide = 0;
    void *arguments[] = {&out, &small, &odd, &wide};
    dim3 one = {1, 1, 1};
    size_t offset, size;
    OK(cudaMalloc((void **)&out, sizeof *out));
    HEARD(launch_by_chevrons(s), "cuLaunchKernel");
    HEARD(cudaLaunchKernel(mixed, one, one, arguments, 0, s), "cuLaunchKernel");
    EXPECT(launched.arguments == arguments && launched.has_name, true);
    EXPECT(DRIVER(cuFuncGetParamInfo)(launched.handle, 2, &offset, &size),
           CUDA_ERROR_INVALID_HANDLE);
    OK(DRIVER(cuKernelGetParamInfo)((CUkernel)launched.handle, 2, &offset, &size));
    EXPECT(size, sizeof odd);
    cudaLaunchConfig_t config = {.gridDim = one, .blockDim = one, .stream = s};
    HEARD(cudaLaunchKernelExC(&config, mixed, arguments), "cuLaunchKernelEx");

    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaGraphNode_t node;
    struct cudaKernelNodeParams kernel = {(void *)mixed, one, one, 0, arguments, NULL};
    OK(cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal));
    HEARD(cudaLaunchKernel(mixed, one, one, arguments, 0, s), "+node cuLaunchKernel");
    HEARD(cudaMemsetAsync(out, 0, sizeof *out, s), "+node cuMemsetD8Async");
    HEARD(cudaStreamEndCapture(s, &graph), "cuStreamEndCapture");
    HEARD(cudaGraphAddKernelNode(&node, graph, NULL, 0, &kernel), "+node cuGraphAddKernelNode_v2");
    OK(cudaGraphInstantiate(&executable, graph, 0)); /* where the real driver copies the nodes */
    EXPECT(strstr(heard, "cuGraphInstantiateWithFlags") != NULL, true);
    HEARD(cudaGraphLaunch(executable, s), "cuGraphLaunch");
    HEARD(cudaStreamSynchronize(s), "cuStreamSynchronize");
    HEARD(cudaGraphExecDestroy(executable), "cuGraphExecDestroy");
    HEARD(cudaGraphDestroy(graph), "cuGraphDestroy");
    OK(cudaFree(out));
}

void check_callbacks(void)
{
    static const CUpti_CallbackId resources[] = {CUPTI_CBID_RESOURCE_STREAM_CREATED,
                                                 CUPTI_CBID_RESOURCE_STREAM_DESTROY_STARTING,
                                                 CUPTI_CBID_RESOURCE_GRAPHNODE_CREATED};
    CUpti_SubscriberHandle subscriber;
    cudaStream_t stream;
    OK(cudaSetDevice(0));
    if (!EXPECT(dc_loaded_open("libcupti") != NULL, true) ||
        !OK(CUPTI(cuptiSubscribe)(&subscriber, callback, NULL)))
        return;
    OK(CUPTI(cuptiEnableDomain)(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API));
    for (size_t i = 0; i < sizeof resources / sizeof *resources; i++)
        OK(CUPTI(cuptiEnableCallback)(1, subscriber, CUPTI_CB_DOMAIN_RESOURCE, resources[i]));
    HEARD(cudaStreamCreate(&stream), "+stream cuStreamCreate");
    check_memory_calls(stream);
    check_launch_calls(stream);
    HEARD(cudaStreamDestroy(stream), "-stream cuStreamDestroy_v2");
    HEARD(cudaDeviceSynchronize(),
          CUDA_VERSION >= 13000 ? "cuCtxSynchronize_v2" : "cuCtxSynchronize");
    OK(CUPTI(cuptiUnsubscribe)(subscriber));
}
