/* The stand-in libcuda: its start, what it tells a profiler, and its calls by name. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "src/sim/cuda/driver.h"
#include "src/sim/model/fault.h"

/* A driver is no older than the runtimes that work on it. */
#if CUDA_VERSION > 13000
#define DRIVER_VERSION CUDA_VERSION
#else
#define DRIVER_VERSION 13000
#endif

static _Atomic CUresult started = CUDA_ERROR_NOT_INITIALIZED;
static sim_tracer *_Atomic tracer;
static atomic_uint last_correlation_id;
static _Thread_local bool in_callback, in_injection;

void cuSimSetTracer(sim_tracer *next)
{
    tracer = next;
}

static void call_back(CUpti_CallbackDomain domain, CUpti_CallbackId id, const void *data)
{
    sim_tracer *to = tracer;
    if (!to || in_callback)
        return;
    in_callback = true;
    to(domain, id, data);
    in_callback = false;
}

void sim_driver_trace(sim_traced_call *call, CUpti_ApiCallbackSite site)
{
    if (!tracer)
        return;
    if (site == CUPTI_API_ENTER)
        call->correlation_id = ++last_correlation_id;
    sim_context *context = sim_driver_current();
    call_back(CUPTI_CB_DOMAIN_DRIVER_API, call->id,
              &(CUpti_CallbackData){.callbackSite = site,
                                    .functionName = call->name,
                                    .functionParams = call->parameters,
                                    .functionReturnValue = &call->result,
                                    .symbolName = call->kernel,
                                    .context = (CUcontext)context,
                                    .contextUid = context ? (uint32_t)context->legacy.id : 0,
                                    .correlationData = &call->correlation_data,
                                    .correlationId = call->correlation_id});
}

void sim_driver_trace_resource(CUpti_CallbackIdResource id, const sim_context *context,
                               sim_stream *stream, void *descriptor)
{
    call_back(CUPTI_CB_DOMAIN_RESOURCE, id,
              &(CUpti_ResourceData){(CUcontext)context, {(CUstream)stream}, descriptor});
}

void sim_driver_trace_node(sim_graph_node *node)
{
    sim_driver_trace_resource(CUPTI_CBID_RESOURCE_GRAPHNODE_CREATED, sim_driver_current(), NULL,
                              &(CUpti_GraphData){.graph = (CUgraph)node->graph,
                                                 .node = (CUgraphNode)node,
                                                 .nodeType = (CUgraphNodeType)node->work.type});
}

int sim_driver_refusal(const char *call)
{
    if (in_callback && sim_fault("strict-callbacks")) {
        fprintf(stderr, "simulated node: %s was called inside a CUPTI callback\n", call);
        abort();
    }
    if (started)
        return SIM_NOT_INITIALIZED;
    return sim_fails(call) ? SIM_UNKNOWN : SIM_OK;
}

/* A library that cannot be opened is passed over in silence, as the real driver does. */
static void inject(void)
{
    const char *path = getenv("CUDA_INJECTION64_PATH");
    void *library = path && *path ? dlopen(path, RTLD_LAZY) : NULL;
    int (*initialize)(void) = library ? dlsym(library, "InitializeInjection") : NULL;
    in_injection = true;
    if (initialize)
        initialize();
    in_injection = false;
}

static atomic_bool is_start_unreported;

static void start(void)
{
    inject();
    sim_node_for_cuda(&sim_visible);
    started = sim_visible.named_twice ? CUDA_ERROR_INVALID_DEVICE
              : sim_visible.count     ? CUDA_SUCCESS
                                      : CUDA_ERROR_NO_DEVICE;
    is_start_unreported = !started;
}

CUresult cuInit(unsigned flags)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (sim_fails(__func__))
        return CUDA_ERROR_UNKNOWN;
    if (in_injection)
        return CUDA_ERROR_NOT_INITIALIZED;
    pthread_once(&once, start);
    if (is_start_unreported && atomic_exchange(&is_start_unreported, false))
        sim_driver_trace_resource(CUPTI_CBID_RESOURCE_CU_INIT_FINISHED, NULL, NULL, NULL);
    return flags ? CUDA_ERROR_INVALID_VALUE : started;
}

CUresult cuDriverGetVersion(int *version)
{
    *version = DRIVER_VERSION;
    return CUDA_SUCCESS;
}

CUresult cuGetErrorName(CUresult error, const char **name)
{
    *name = sim_status_names_of((int)error)->driver;
    return CUDA_SUCCESS;
}

CUresult cuGetErrorString(CUresult error, const char **text)
{
    return cuGetErrorName(error, text);
}

/* The forms of calls that came after CUDA 12.0, from cudaTypedefs.h. */
static const struct {
    const char *name;
    int since;
} late_forms[] = {
    {"cuCtxCreate_v4", 12050},
    {"cuCtxGetDevice_v2", 13000},
    {"cuCtxSynchronize_v2", 13000},
    {"cuEventElapsedTime_v2", 12080},
    {"cuGraphAddDependencies_v2", 12030},
    {"cuGraphGetEdges_v2", 12030},
    {"cuMemAdvise_v2", 12020},
    {"cuMemPrefetchAsync_v2", 12020},
    {"cuStreamGetCaptureInfo_v3", 12030},
    {"cuStreamGetCtx_v2", 12050},
    {"cuGetProcAddress_v2", 12000},
    {"cuGraphAddKernelNode_v2", 12000},
    {"cuGraphExecUpdate_v2", 12000},
    {"cuGraphKernelNodeGetParams_v2", 12000},
    {"cuGraphKernelNodeSetParams_v2", 12000},
};

static void *find_form(const char *name, const char *form, int version, bool per_thread)
{
    static const char *const streams[] = {"_ptsz", "_ptds", ""};
    char symbol[256];
    snprintf(symbol, sizeof symbol, "%s%s", name, form);
    for (size_t i = 0; i < sizeof late_forms / sizeof *late_forms; i++)
        if (version < late_forms[i].since && !strcmp(symbol, late_forms[i].name))
            return NULL;
    void *self = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD), *call = NULL;
    for (int i = per_thread ? 0 : 2; i < 3 && self && !call; i++) {
        snprintf(symbol, sizeof symbol, "%s%s%s", name, form, streams[i]);
        call = dlsym(self, symbol);
    }
    return call;
}

/* The newest form that `version` knew. One that is not simulated stops the program when called. */
CUresult cuGetProcAddress_v2(const char *name, void **call, int version, cuuint64_t flags,
                             CUdriverProcAddressQueryResult *status)
{
    static const char *const forms[] = {"_v4", "_v3", "_v2", ""};
    if (!name || !call)
        return CUDA_ERROR_INVALID_VALUE;
    *call = NULL;
    for (size_t i = 0; i < sizeof forms / sizeof *forms && !*call && !strncmp(name, "cu", 2); i++)
        *call = find_form(name, forms[i], version,
                          flags & CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM);
    if (status)
        *status = *call ? CU_GET_PROC_ADDRESS_SUCCESS : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
    return CUDA_SUCCESS;
}

#undef cuGetProcAddress
CUresult cuGetProcAddress(const char *name, void **call, int version, cuuint64_t flags)
{
    CUresult result = cuGetProcAddress_v2(name, call, version, flags, NULL);
    return result || *call ? result : CUDA_ERROR_NOT_FOUND;
}
