/* The stand-in libcuda: contexts, and making and destroying their streams and events. */
#include "src/sim/cuda/driver.h"

/* A ring, since Kokkos pushes a context for every instance and never pops it. */
#define STACK_KEPT 64

static atomic_int retained[SIM_GPUS_MAX];
static _Thread_local sim_context *stack[STACK_KEPT];
static _Thread_local size_t depth;

sim_context *sim_driver_current(void)
{
    return depth ? stack[depth % STACK_KEPT] : NULL;
}

static int push(sim_context *context)
{
    return context ? DONE(stack[++depth % STACK_KEPT] = context) : SIM_INVALID_VALUE;
}

static int pop(CUcontext *popped)
{
    if (depth == 0)
        return SIM_INVALID_CONTEXT;
    if (popped)
        *popped = (CUcontext)sim_driver_current();
    depth--;
    return SIM_OK;
}

static int replace(sim_context *context)
{
    pop(NULL);
    return context ? push(context) : SIM_OK;
}

CUresult cuCtxPushCurrent(CUcontext context)
{
    TRACED(cuCtxPushCurrent, push((sim_context *)context), context);
}

CUresult cuCtxPopCurrent(CUcontext *context)
{
    TRACED(cuCtxPopCurrent, pop(context), context);
}

CUresult cuCtxSetCurrent(CUcontext context)
{
    TRACED(cuCtxSetCurrent, replace((sim_context *)context), context);
}

CUresult cuCtxGetCurrent(CUcontext *context)
{
    UNTRACED(DONE(*context = (CUcontext)sim_driver_current()));
}

CUresult cuSimContextDevice(CUcontext context, CUdevice *device)
{
    const sim_context *asked = context ? (sim_context *)context : sim_driver_current();
    if (!asked)
        return CUDA_ERROR_INVALID_CONTEXT;
    *device = asked->ordinal;
    return CUDA_SUCCESS;
}

CUresult cuCtxGetDevice(CUdevice *device)
{
    UNTRACED(cuSimContextDevice(NULL, device));
}

CUresult cuCtxGetDevice_v2(CUdevice *device, CUcontext context)
{
    UNTRACED(cuSimContextDevice(context, device));
}

CUresult cuCtxGetId(CUcontext context, unsigned long long *id)
{
    const sim_context *asked = context ? (sim_context *)context : sim_driver_current();
    UNTRACED(asked ? DONE(*id = asked->legacy.id) : SIM_INVALID_CONTEXT);
}

static int destroy(sim_context *context)
{
    if (context->active) {
        sim_driver_trace_resource(CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING, context, NULL,
                                  NULL);
        sim_context_destroy(context);
    }
    return SIM_OK;
}

static int retain(CUdevice device, CUcontext *out)
{
    sim_context *context = sim_context_primary(device);
    retained[device]++;
    if (sim_context_activate(device))
        sim_driver_trace_resource(CUPTI_CBID_RESOURCE_CONTEXT_CREATED, context, NULL, NULL);
    *out = (CUcontext)context;
    return SIM_OK;
}

static int release(CUdevice device)
{
    if (retained[device] == 0)
        return SIM_INVALID_CONTEXT;
    return --retained[device] == 0 ? destroy(sim_context_primary(device)) : SIM_OK;
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned *flags, int *active)
{
    UNTRACED(ON_DEVICE(device, DONE((*flags = 0, *active = sim_context_primary(device)->active))));
}

CUresult cuDevicePrimaryCtxSetFlags(CUdevice device, unsigned flags)
{
    TRACED(cuDevicePrimaryCtxSetFlags, ON_DEVICE(device, SIM_OK), device, flags);
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device)
{
    TRACED(cuDevicePrimaryCtxRetain, ON_DEVICE(device, retain(device, context)), context, device);
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device)
{
    TRACED(cuDevicePrimaryCtxRelease, ON_DEVICE(device, release(device)), device);
}

CUresult cuDevicePrimaryCtxReset(CUdevice device)
{
    TRACED(cuDevicePrimaryCtxReset, ON_DEVICE(device, destroy(sim_context_primary(device))),
           device);
}

static int create(CUcontext *out, CUdevice device)
{
    sim_context *context = sim_context_create(device);
    if (!context)
        return SIM_OUT_OF_MEMORY;
    sim_driver_trace_resource(CUPTI_CBID_RESOURCE_CONTEXT_CREATED, context, NULL, NULL);
    *out = (CUcontext)context;
    return push(context);
}

CUresult cuCtxCreate_v2(CUcontext *context, unsigned flags, CUdevice device)
{
    TRACED(cuCtxCreate_v2, ON_DEVICE(device, create(context, device)), context, flags, device);
}

#if CUDA_VERSION >= 12050
CUresult cuCtxCreate_v4(CUcontext *context, CUctxCreateParams *options, unsigned flags,
                        CUdevice device)
{
    TRACED(cuCtxCreate_v4, ON_DEVICE(device, create(context, device)), context, options, flags,
           device);
}
#endif

static int destroy_and_pop(sim_context *context)
{
    if (!context)
        return SIM_INVALID_VALUE;
    destroy(context);
    return context == sim_driver_current() ? pop(NULL) : SIM_OK;
}

CUresult cuCtxDestroy(CUcontext context)
{
    TRACED(cuCtxDestroy, destroy_and_pop((sim_context *)context), context);
}

CUresult cuCtxSynchronize(void)
{
    TRACED_RECORD(cuCtxSynchronize, IN_CONTEXT(SIM_OK), NULL, NULL);
}

#if CUDA_VERSION >= 13000
CUresult cuCtxSynchronize_v2(CUcontext context)
{
    TRACED(cuCtxSynchronize_v2, context ? SIM_OK : IN_CONTEXT(SIM_OK), context);
}
#endif

static int set_peer(CUcontext peer, bool enabled)
{
    return peer
               ? sim_context_set_peer(sim_driver_current(), ((sim_context *)peer)->ordinal, enabled)
               : SIM_INVALID_CONTEXT;
}

CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned flags)
{
    TRACED(cuCtxEnablePeerAccess, IN_CONTEXT(set_peer(peer, true)), peer, flags);
}

CUresult cuCtxDisablePeerAccess(CUcontext peer)
{
    TRACED(cuCtxDisablePeerAccess, IN_CONTEXT(set_peer(peer, false)), peer);
}

CUresult cuCtxGetLimit(size_t *value, CUlimit limit)
{
    UNTRACED(IN_CONTEXT(sim_context_get_limit(sim_driver_current(), limit, value)));
}

CUresult cuCtxSetLimit(CUlimit limit, size_t value)
{
    UNTRACED(IN_CONTEXT(sim_context_set_limit(sim_driver_current(), limit, value)));
}

CUresult cuCtxSetCacheConfig(CUfunc_cache preference)
{
    UNTRACED(IN_CONTEXT(DONE(preference)));
}

CUresult cuCtxGetStreamPriorityRange(int *least, int *greatest)
{
    if (least)
        *least = 0;
    if (greatest)
        *greatest = -5;
    UNTRACED(IN_CONTEXT(SIM_OK));
}

static int create_stream(CUstream *out, unsigned flags, int priority)
{
    sim_stream *stream;
    int status = sim_stream_create(sim_driver_current(), flags, priority, &stream);
    if (status)
        return status;
    sim_driver_trace_resource(CUPTI_CBID_RESOURCE_STREAM_CREATED, stream->context, stream, NULL);
    *out = (CUstream)stream;
    return SIM_OK;
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags)
{
    TRACED(cuStreamCreate, IN_CONTEXT(create_stream(stream, flags, 0)), stream, flags);
}

CUresult cuStreamCreateWithPriority(CUstream *stream, unsigned flags, int priority)
{
    TRACED(cuStreamCreateWithPriority, IN_CONTEXT(create_stream(stream, flags, priority)), stream,
           flags, priority);
}

static int destroy_stream(CUstream handle)
{
    sim_stream *stream = sim_stream_find(handle, NULL);
    if (stream)
        sim_driver_trace_resource(CUPTI_CBID_RESOURCE_STREAM_DESTROY_STARTING, stream->context,
                                  stream, NULL);
    return sim_stream_destroy(handle);
}

CUresult cuStreamDestroy(CUstream stream)
{
    TRACED(cuStreamDestroy, destroy_stream(stream), stream);
}

CUresult cuSimStreamId(CUcontext context, CUstream handle, bool per_thread, uint32_t *id)
{
    const sim_stream *stream = sim_stream_find(
        !handle && per_thread ? CU_STREAM_PER_THREAD : handle, (sim_context *)context);
    if (!stream)
        return CUDA_ERROR_INVALID_HANDLE;
    *id = (uint32_t)stream->id;
    return CUDA_SUCCESS;
}

CUresult cuEventCreate(CUevent *event, unsigned flags)
{
    TRACED(cuEventCreate, IN_CONTEXT(sim_event_create(sim_driver_current(), (sim_event **)event)),
           event, flags);
}

CUresult cuEventDestroy(CUevent event)
{
    TRACED(cuEventDestroy, sim_event_destroy((sim_event *)event), event);
}

CUresult cuEventQuery(CUevent event)
{
    TRACED(cuEventQuery, event ? SIM_OK : SIM_INVALID_HANDLE, event);
}

CUresult cuEventSynchronize(CUevent event)
{
    TRACED(cuEventSynchronize, event ? SIM_OK : SIM_INVALID_HANDLE, event);
}

CUresult cuEventElapsedTime_v2(float *milliseconds, CUevent start, CUevent end)
{
    UNTRACED(sim_event_elapsed((sim_event *)start, (sim_event *)end, milliseconds));
}

#undef cuEventElapsedTime
CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end)
{
    return cuEventElapsedTime_v2(milliseconds, start, end);
}
