/* The stand-in libamdhip64. HIP has no contexts to speak of: each thread has a current device. */
#define SIM_HIP

#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "src/sim/device.h"
#include "src/sim/fault.h"
#include "src/sim/gpu.h"
#include "src/sim/launch_syntax.h"
#include "src/sim/node.h"

static sim_node node;
static _Thread_local int current_device;
static _Thread_local hipError_t last_error;

static void start(void)
{
    sim_node_for_hip(&node);
}

static int check(const char *call, int device)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
    if (sim_fails(call))
        return SIM_UNKNOWN;
    if (node.count == 0)
        return SIM_NO_DEVICE;
    return device >= 0 && device < node.count ? SIM_OK : SIM_INVALID_DEVICE;
}

static hipError_t remember(int result)
{
    if (result)
        last_error = (hipError_t)result;
    return (hipError_t)result;
}

/* The body of a call whose action gives its result, and of one whose action cannot fail. */
#define TRY(action)                                                                                \
    int ready = check(__func__, 0);                                                                \
    return remember(ready ? ready : (action))
#define ON_DEVICE(device, action)                                                                  \
    int ready = check(__func__, device);                                                           \
    if (!ready)                                                                                    \
        (void)(action);                                                                            \
    return remember(ready)

static sim_context *context(void)
{
    return sim_primary_context(current_device, true);
}

static sim_stream *find(hipStream_t handle)
{
    return sim_stream_find(handle, context());
}

static sim_stream *find_per_thread(hipStream_t handle)
{
    return find(handle ? handle : hipStreamPerThread);
}

hipError_t hipGetLastError(void)
{
    hipError_t error = last_error;
    last_error = hipSuccess;
    return error;
}

const char *hipGetErrorName(hipError_t error)
{
    return error == hipSuccess              ? "hipSuccess"
           : error == hipErrorNoDevice      ? "hipErrorNoDevice"
           : error == hipErrorInvalidDevice ? "hipErrorInvalidDevice"
                                            : "hipErrorUnknown";
}

const char *hipGetErrorString(hipError_t error)
{
    return hipGetErrorName(error);
}

hipError_t hipGetDeviceCount(int *count)
{
    *count = 0;
    ON_DEVICE(0, *count = node.count);
}

hipError_t hipSetDevice(int device)
{
    ON_DEVICE(device, current_device = (device + sim_fault("wrong-current")) % node.count);
}

hipError_t hipGetDevice(int *device)
{
    ON_DEVICE(0, *device = current_device);
}

hipError_t hipDeviceGetName(char *name, int size, hipDevice_t device)
{
    ON_DEVICE(device, snprintf(name, (size_t)size, SIM_GPU_NAME));
}

hipError_t hipDeviceGetUuid(hipUUID *uuid, hipDevice_t device)
{
    ON_DEVICE(device, memcpy(uuid->bytes, node.gpus[device].hex, sizeof uuid->bytes));
}

hipError_t hipDeviceGetPCIBusId(char *text, int size, int device)
{
    ON_DEVICE(device, snprintf(text, (size_t)size, "%04x:%02x:%02x.0", node.gpus[device].domain,
                               node.gpus[device].bus, node.gpus[device].slot));
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t *properties, int device)
{
    ON_DEVICE(device, (*properties = (hipDeviceProp_t){.name = SIM_GPU_NAME,
                                                       .warpSize = 64,
                                                       .cooperativeLaunch = 1,
                                                       .pciDomainID = (int)node.gpus[device].domain,
                                                       .pciBusID = (int)node.gpus[device].bus}));
}

hipError_t hipDeviceSynchronize(void)
{
    TRY(SIM_OK);
}

hipError_t hipStreamCreate(hipStream_t *stream)
{
    TRY(sim_stream_create(sim_misplace(context(), node.count, "wrong-device"),
                          (sim_stream **)stream));
}

hipError_t hipStreamCreateWithFlags(hipStream_t *stream, unsigned flags)
{
    (void)flags;
    return hipStreamCreate(stream);
}

hipError_t hipStreamDestroy(hipStream_t stream)
{
    TRY(sim_stream_destroy(stream));
}

int hipGetStreamDeviceId(hipStream_t stream)
{
    return !check(__func__, 0) && find(stream) ? find(stream)->context->ordinal : -1;
}

hipError_t hipStreamIsCapturing(hipStream_t stream, hipStreamCaptureStatus *status)
{
    if (!find(stream))
        return remember(SIM_INVALID_HANDLE);
    *status = find(stream)->capture ? hipStreamCaptureStatusActive : hipStreamCaptureStatusNone;
    return hipSuccess;
}

hipError_t hipMalloc(void **pointer, size_t size)
{
    TRY(sim_allocate(sim_misplace(context(), node.count, "wrong-memory"), size, pointer));
}

hipError_t hipFree(void *pointer)
{
    TRY(sim_free(pointer));
}

hipError_t hipMemcpy(void *to, const void *from, size_t size, hipMemcpyKind kind)
{
    (void)kind;
    ON_DEVICE(0, memcpy(to, from, size));
}

hipError_t hipMemsetD32Async(hipDeviceptr_t to, int value, size_t count, hipStream_t stream)
{
    TRY(sim_fill(find(stream), to, (uint32_t)value, 4, count));
}

hipError_t hipPointerGetAttributes(hipPointerAttribute_t *attributes, const void *pointer)
{
    const sim_context *owner = sim_owner(pointer);
    if (!owner)
        return remember(SIM_INVALID_VALUE);
    ON_DEVICE(0, (*attributes = (hipPointerAttribute_t){.device = owner->ordinal,
                                                        .devicePointer = (void *)pointer}));
}

static int launch(sim_stream *stream, const void *stub, dim3 grid, dim3 block, size_t shared,
                  void **arguments)
{
    (void)shared;
    return grid.x && block.x ? sim_launch(stream, sim_kernel_of(stub), arguments)
                             : SIM_INVALID_VALUE;
}

/* Each call has a twin for programs built with per-thread default streams. */
/* clang-format off */
#define STREAM_CALLS(suffix, on) \
    hipError_t hipLaunchKernel##suffix(const void *stub, dim3 grid, dim3 block, void **arguments, \
                                       size_t shared, hipStream_t stream) \
    { TRY(launch(on(stream), stub, grid, block, shared, arguments)); } \
    hipError_t hipLaunchCooperativeKernel##suffix(const void *stub, dim3 grid, dim3 block, \
                                                  void **arguments, unsigned shared, \
                                                  hipStream_t stream) \
    { TRY(launch(on(stream), stub, grid, block, shared, arguments)); } \
    hipError_t hipGraphLaunch##suffix(hipGraphExec_t graph, hipStream_t stream) \
    { TRY(sim_graph_launch(on(stream), (sim_graph *)graph)); } \
    hipError_t hipMemset##suffix(void *to, int value, size_t size) \
    { TRY(sim_fill(on(NULL), to, (uint32_t)value, 1, size)); } \
    hipError_t hipMemsetAsync##suffix(void *to, int value, size_t size, hipStream_t stream) \
    { TRY(sim_fill(on(stream), to, (uint32_t)value, 1, size)); } \
    hipError_t hipStreamSynchronize##suffix(hipStream_t stream) \
    { TRY(sim_wait(on(stream))); }

STREAM_CALLS(, find)
STREAM_CALLS(_spt, find_per_thread)
/* clang-format on */

hipError_t hipLaunchKernelExC(const hipLaunchConfig_t *config, const void *stub, void **arguments)
{
    TRY(launch(find(config->stream), stub, config->gridDim, config->blockDim,
               config->dynamicSmemBytes, arguments));
}

hipError_t hipStreamBeginCapture(hipStream_t stream, hipStreamCaptureMode mode)
{
    (void)mode;
    TRY(sim_capture_begin(find(stream)));
}

hipError_t hipStreamEndCapture(hipStream_t stream, hipGraph_t *graph)
{
    TRY(sim_capture_end(find(stream), (sim_graph **)graph));
}

hipError_t hipGraphInstantiate(hipGraphExec_t *executable, hipGraph_t graph,
                               hipGraphNode_t *failed_node, char *log, size_t log_size)
{
    (void)failed_node, (void)log, (void)log_size;
    ON_DEVICE(0, *executable = (hipGraphExec_t)sim_graph_hold((sim_graph *)graph));
}

hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t *executable, hipGraph_t graph,
                                        unsigned long long flags)
{
    (void)flags;
    return hipGraphInstantiate(executable, graph, NULL, NULL, 0);
}

hipError_t hipGraphExecDestroy(hipGraphExec_t executable)
{
    TRY(sim_graph_release((sim_graph *)executable));
}

hipError_t hipGraphDestroy(hipGraph_t graph)
{
    TRY(sim_graph_release((sim_graph *)graph));
}

SIM_LAUNCH_SYNTAX(hip)
