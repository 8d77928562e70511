/* The stand-in libcuda: devices and contexts. cuda_work.c has what runs on them. */
#include "src/sim/cuda_driver.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include "src/sim/node.h"

#define STACK_MAX 64

static sim_node node;
static _Atomic CUresult started = CUDA_ERROR_NOT_INITIALIZED;
static sim_tracer *_Atomic tracer;
static atomic_int retained[SIM_GPUS_MAX];
static _Thread_local sim_context *stack[STACK_MAX]; /* the first stays NULL */
static _Thread_local int depth;

sim_context *sim_current(void)
{
    return stack[depth];
}

int sim_device_count(void)
{
    return node.count;
}

void cuSimSetTracer(sim_tracer *next)
{
    tracer = next;
}

void sim_trace(CUpti_CallbackId id, CUpti_ApiCallbackSite site, const char *name,
               const void *parameters, CUresult *result)
{
    sim_tracer *to = tracer;
    if (to)
        to(id, &(CUpti_CallbackData){.callbackSite = site,
                                     .functionName = name,
                                     .functionParams = parameters,
                                     .functionReturnValue = result,
                                     .context = (CUcontext)sim_current()});
}

static void start(void)
{
    sim_node_for_cuda(&node);
    started = node.named_twice ? CUDA_ERROR_INVALID_DEVICE
              : node.count     ? CUDA_SUCCESS
                               : CUDA_ERROR_NO_DEVICE;
}

CUresult cuInit(unsigned flags)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (sim_fails(__func__))
        return CUDA_ERROR_UNKNOWN;
    pthread_once(&once, start);
    return flags ? CUDA_ERROR_INVALID_VALUE : started;
}

CUresult cuDriverGetVersion(int *version)
{
    *version = CUDA_VERSION;
    return CUDA_SUCCESS;
}

CUresult cuGetErrorName(CUresult error, const char **name)
{
    *name = error == CUDA_ERROR_NO_DEVICE         ? "CUDA_ERROR_NO_DEVICE"
            : error == CUDA_ERROR_INVALID_DEVICE  ? "CUDA_ERROR_INVALID_DEVICE"
            : error == CUDA_ERROR_NOT_INITIALIZED ? "CUDA_ERROR_NOT_INITIALIZED"
                                                  : "CUDA_ERROR_UNKNOWN";
    return CUDA_SUCCESS;
}

static CUresult check(const char *call, CUdevice device)
{
    if (started)
        return CUDA_ERROR_NOT_INITIALIZED;
    if (sim_fails(call))
        return CUDA_ERROR_UNKNOWN;
    return device >= 0 && device < node.count ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

/* The body of a call that takes a device and, given a good one, cannot fail. */
#define ON_DEVICE(device, action)                                                                  \
    CUresult result = check(__func__, device);                                                     \
    if (!result)                                                                                   \
        (void)(action);                                                                            \
    return result

CUresult cuDeviceGetCount(int *count)
{
    ON_DEVICE(0, *count = node.count);
}

CUresult cuDeviceGet(CUdevice *device, int ordinal)
{
    ON_DEVICE(ordinal, *device = ordinal);
}

CUresult cuDeviceGetName(char *name, int size, CUdevice device)
{
    ON_DEVICE(device, snprintf(name, (size_t)size, SIM_GPU_NAME));
}

CUresult cuDeviceGetUuid_v2(CUuuid *uuid, CUdevice device)
{
    ON_DEVICE(device, memcpy(uuid->bytes, node.gpus[device].uuid, sizeof uuid->bytes));
}

CUresult cuDeviceGetPCIBusId(char *text, int size, CUdevice device)
{
    ON_DEVICE(device, snprintf(text, (size_t)size, "%04X:%02X:%02X.0", node.gpus[device].domain,
                               node.gpus[device].bus, node.gpus[device].slot));
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice device)
{
    ON_DEVICE(device, *bytes = (size_t)1 << 30);
}

static int attribute_of(const sim_gpu *gpu, CUdevice_attribute attribute)
{
    switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID:
        return (int)gpu->domain;
    case CU_DEVICE_ATTRIBUTE_PCI_BUS_ID:
        return (int)gpu->bus;
    case CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID:
        return (int)gpu->slot;
    case CU_DEVICE_ATTRIBUTE_WARP_SIZE:
        return 32;
    default:
        return attribute == CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH;
    }
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device)
{
    ON_DEVICE(device, *value = attribute_of(&node.gpus[device], attribute));
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned *flags, int *active)
{
    ON_DEVICE(device, (*flags = 0, *active = sim_primary_context(device, false)->active));
}

static CUcontext retain(CUdevice device)
{
    retained[device]++;
    return (CUcontext)sim_primary_context(device, true);
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device)
{
    ON_DEVICE(device, *context = retain(device));
}

static CUresult reset(CUdevice device)
{
    ON_DEVICE(device, sim_context_destroy(sim_primary_context(device, false)));
}

static CUresult release(CUdevice device)
{
    ON_DEVICE(device, --retained[device] == 0 && reset(device));
}

CUresult cuDevicePrimaryCtxRelease_v2(CUdevice device)
{
    TRACED(cuDevicePrimaryCtxRelease_v2, release(device), device);
}

CUresult cuDevicePrimaryCtxReset_v2(CUdevice device)
{
    TRACED(cuDevicePrimaryCtxReset_v2, reset(device), device);
}

CUresult cuCtxPushCurrent(CUcontext context)
{
    if (!context || depth + 1 == STACK_MAX)
        return CUDA_ERROR_INVALID_VALUE;
    stack[++depth] = (sim_context *)context;
    return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent(CUcontext *context)
{
    if (depth == 0)
        return CUDA_ERROR_INVALID_CONTEXT;
    if (context)
        *context = (CUcontext)sim_current();
    depth--;
    return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context)
{
    cuCtxPopCurrent(NULL);
    return context ? cuCtxPushCurrent(context) : CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(CUcontext *context)
{
    ON_DEVICE(0, *context = (CUcontext)sim_current());
}

CUresult cuSimContextDevice(CUcontext context, CUdevice *device)
{
    const sim_context *asked = context ? (sim_context *)context : sim_current();
    if (!asked)
        return CUDA_ERROR_INVALID_CONTEXT;
    *device = asked->ordinal;
    return CUDA_SUCCESS;
}

CUresult cuCtxGetDevice(CUdevice *device)
{
    return cuSimContextDevice(NULL, device);
}

CUresult cuCtxCreate_v2(CUcontext *context, unsigned flags, CUdevice device)
{
    (void)flags;
    CUresult result = check(__func__, device);
    if (result)
        return result;
    *context = (CUcontext)sim_context_create(device);
    return *context ? cuCtxPushCurrent(*context) : CUDA_ERROR_OUT_OF_MEMORY;
}

static CUresult destroy(sim_context *context)
{
    if (!context)
        return CUDA_ERROR_INVALID_VALUE;
    sim_context_destroy(context);
    return context == sim_current() ? cuCtxPopCurrent(NULL) : CUDA_SUCCESS;
}

CUresult cuCtxDestroy_v2(CUcontext context)
{
    TRACED(cuCtxDestroy_v2, destroy((sim_context *)context), context);
}
