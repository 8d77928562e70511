/* The stand-in libcudart: errors, devices, streams and events. */
#include <cuda_runtime_api.h>

#include "src/sim/cuda/runtime.h"
#include "src/sim/model/fault.h"

static _Thread_local cudaError_t last_error;
static _Atomic CUcontext primary_contexts[SIM_GPUS_MAX];
static atomic_int architecture;

cudaError_t sim_runtime_result(int status)
{
    if (status)
        last_error = (cudaError_t)status;
    return (cudaError_t)status;
}

/* Called by the constructors of a program's libraries, which the loader runs one at a time. The
 * driver hears of it later, since registering code must not load it. */
void sim_runtime_require_architecture(int required)
{
    if (required > architecture)
        architecture = required;
}

int sim_runtime_start(const char *call)
{
    DRIVER(cuSimRequireArchitecture)(architecture);
    return sim_fails(call) ? SIM_UNKNOWN : (int)DRIVER(cuInit)(0);
}

int sim_runtime_primary_context(int device, CUcontext *context)
{
    unsigned flags;
    int active = 0, status = DRIVER(cuDevicePrimaryCtxGetState)(device, &flags, &active);
    if (status)
        return status;
    *context = primary_contexts[device];
    if (active && *context)
        return SIM_OK;
    status = DRIVER(cuDevicePrimaryCtxRetain)(context, device);
    primary_contexts[device] = *context;
    return status;
}

static int use_device(int device)
{
    CUcontext context;
    int status = sim_runtime_primary_context(device, &context);
    return status ? status : (int)DRIVER(cuCtxSetCurrent)(context);
}

int sim_runtime_enter(const char *call)
{
    CUcontext handle = NULL;
    int status = sim_runtime_start(call);
    if (status || (status = DRIVER(cuCtxGetCurrent)(&handle)))
        return status;
    const sim_context *context = (sim_context *)handle;
    return context && context->active ? SIM_OK : use_device(context ? context->ordinal : 0);
}

cudaError_t cudaPeekAtLastError(void)
{
    return last_error;
}

cudaError_t cudaGetLastError(void)
{
    cudaError_t error = last_error;
    last_error = cudaSuccess;
    return error;
}

const char *cudaGetErrorName(cudaError_t error)
{
    return sim_status_names_of((int)error)->runtime;
}

const char *cudaGetErrorString(cudaError_t error)
{
    return cudaGetErrorName(error);
}

cudaError_t cudaDriverGetVersion(int *version)
{
    return sim_runtime_result(DRIVER(cuDriverGetVersion)(version));
}

cudaError_t cudaGetDeviceCount(int *count)
{
    WITH_DRIVER(DRIVER(cuDeviceGetCount)(count));
}

static int choose(int device)
{
    int count = 0;
    bool misled = sim_fault("wrong-current") && !DRIVER(cuDeviceGetCount)(&count) && device >= 0 &&
                  device < count;
    return use_device(misled ? (device + 1) % count : device);
}

cudaError_t cudaSetDevice(int device)
{
    WITH_DRIVER(choose(device));
}

cudaError_t cudaInitDevice(int device, unsigned device_flags, unsigned flags)
{
    CUcontext context;
    (void)device_flags, (void)flags;
    WITH_DRIVER(sim_runtime_primary_context(device, &context));
}

static int current_device(void)
{
    CUdevice device = 0;
    DRIVER(cuCtxGetDevice)(&device);
    return device;
}

cudaError_t cudaGetDevice(int *device)
{
    WITH_DRIVER((*device = current_device(), SIM_OK));
}

cudaError_t cudaSetDeviceFlags(unsigned flags)
{
    WITH_DRIVER(DRIVER(cuDevicePrimaryCtxSetFlags)(current_device(), flags));
}

cudaError_t cudaGetDeviceFlags(unsigned *flags)
{
    WITH_DRIVER((*flags = cudaDeviceMapHost, SIM_OK));
}

/* The context stays current, and the next call that needs it activates it again. */
cudaError_t cudaDeviceReset(void)
{
    WITH_DRIVER(DRIVER(cuDevicePrimaryCtxReset)(current_device()));
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int device)
{
    WITH_DRIVER(DRIVER(cuDeviceGetAttribute)(value, (CUdevice_attribute)attribute, device));
}

cudaError_t cudaDeviceGetPCIBusId(char *text, int size, int device)
{
    WITH_DRIVER(DRIVER(cuDeviceGetPCIBusId)(text, size, device));
}

cudaError_t cudaDeviceGetByPCIBusId(int *device, const char *address)
{
    WITH_DRIVER(DRIVER(cuDeviceGetByPCIBusId)(device, address));
}

cudaError_t cudaDeviceGetLimit(size_t *value, enum cudaLimit limit)
{
    WITH_CONTEXT(DRIVER(cuCtxGetLimit)(value, (CUlimit)limit));
}

cudaError_t cudaDeviceSetLimit(enum cudaLimit limit, size_t value)
{
    WITH_CONTEXT(DRIVER(cuCtxSetLimit)((CUlimit)limit, value));
}

cudaError_t cudaDeviceSetCacheConfig(enum cudaFuncCache preference)
{
    WITH_CONTEXT(DRIVER(cuCtxSetCacheConfig)((CUfunc_cache)preference));
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest)
{
    WITH_CONTEXT(DRIVER(cuCtxGetStreamPriorityRange)(least, greatest));
}

cudaError_t cudaDeviceCanAccessPeer(int *can, int device, int peer)
{
    WITH_DRIVER(DRIVER(cuDeviceCanAccessPeer)(can, device, peer));
}

static int set_peer(int device, bool enabled)
{
    CUcontext peer;
    int status = sim_runtime_primary_context(device, &peer);
    if (status)
        return status;
    return (int)(enabled ? DRIVER(cuCtxEnablePeerAccess)(peer, 0)
                         : DRIVER(cuCtxDisablePeerAccess)(peer));
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags)
{
    WITH_CONTEXT(flags ? SIM_INVALID_VALUE : set_peer(peer, true));
}

cudaError_t cudaDeviceDisablePeerAccess(int peer)
{
    WITH_CONTEXT(set_peer(peer, false));
}

cudaError_t cudaStreamCreate(cudaStream_t *stream)
{
    WITH_CONTEXT(DRIVER(cuStreamCreate)(stream, 0));
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags)
{
    WITH_CONTEXT(DRIVER(cuStreamCreate)(stream, flags));
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority)
{
    WITH_CONTEXT(DRIVER(cuStreamCreateWithPriority)(stream, flags, priority));
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    WITH_CONTEXT(DRIVER(cuStreamDestroy)(stream));
}

cudaError_t cudaEventCreate(cudaEvent_t *event)
{
    WITH_CONTEXT(DRIVER(cuEventCreate)(event, 0));
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags)
{
    WITH_CONTEXT(DRIVER(cuEventCreate)(event, flags));
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    WITH_CONTEXT(DRIVER(cuEventDestroy)(event));
}

cudaError_t cudaEventQuery(cudaEvent_t event)
{
    WITH_CONTEXT(DRIVER(cuEventQuery)(event));
}

cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
    WITH_CONTEXT(DRIVER(cuEventSynchronize)(event));
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end)
{
    WITH_CONTEXT(DRIVER(cuEventElapsedTime)(milliseconds, start, end));
}

/* There is no profiler to start or stop. */
cudaError_t cudaProfilerStart(void)
{
    WITH_CONTEXT(SIM_OK);
}

cudaError_t cudaProfilerStop(void)
{
    WITH_CONTEXT(SIM_OK);
}
