/* The witness on NVIDIA: CUPTI's callbacks around the driver's calls. They come on the calling
 * thread, and also from a runtime that is linked statically. */
#include <cupti.h>
#include <dlfcn.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdio.h>

#include "ref/devid.h"
#include "ref/status.h"
#include "src/inprocess/runtime/cuda/cuda_driver.h"
#include "src/inprocess/runtime/cuda/cupti_library.h"
#include "src/inprocess/runtime/source.h"
#include "src/inprocess/runtime/virtual.h"

typedef enum {
    UNWATCHED,
    ON_STREAM_ARGUMENT,
    ON_STREAM_IN_CONFIG,
    ON_DEFAULT_STREAM,
    WAITS_FOR_CURRENT_CONTEXT,
    WAITS_FOR_CONTEXT_ARGUMENT,
    DESTROYS_STREAM,
    DESTROYS_CONTEXT,
    BEGINS_CAPTURE,
} call_shape;

typedef struct {
    uint8_t shape, kind;
    uint8_t stream_offset; /* within the call's parameters */
    bool per_thread;       /* stream 0 is the thread's own, not the legacy one */
} watched_call;

#define ID(call) CUPTI_DRIVER_TRACE_CBID_##call
#define STREAM_CALL(call, kind)                                                                    \
    [ID(call)] = {ON_STREAM_ARGUMENT, kind, offsetof(call##_params, hStream), false},              \
    [ID(call##_ptsz)] = {ON_STREAM_ARGUMENT, kind, offsetof(call##_ptsz_params, hStream), true}
#define MEMSET_CALLS(call)                                                                         \
    STREAM_CALL(call##Async, DC_WORK_MEMSET),                                                      \
        [ID(call##_v2)] = {ON_DEFAULT_STREAM, DC_WORK_MEMSET, 0, false},                           \
        [ID(call##_v2_ptds)] = {ON_DEFAULT_STREAM, DC_WORK_MEMSET, 0, true}

/* Callback ids never change, and a program may run on a newer CUDA than this was built with. */
enum {
    BEGIN_CAPTURE_TO_GRAPH = 720,
    BEGIN_CAPTURE_TO_GRAPH_PTSZ,
    CTX_SYNCHRONIZE_V2 = 800
};

static const watched_call calls[] = {
    STREAM_CALL(cuLaunchKernel, DC_WORK_LAUNCH),
    STREAM_CALL(cuLaunchCooperativeKernel, DC_WORK_LAUNCH),
    STREAM_CALL(cuGraphLaunch, DC_WORK_LAUNCH),
    [ID(cuLaunchKernelEx)] = {ON_STREAM_IN_CONFIG, DC_WORK_LAUNCH, 0, false},
    [ID(cuLaunchKernelEx_ptsz)] = {ON_STREAM_IN_CONFIG, DC_WORK_LAUNCH, 0, true},
    MEMSET_CALLS(cuMemsetD8),
    MEMSET_CALLS(cuMemsetD16),
    MEMSET_CALLS(cuMemsetD32),
    MEMSET_CALLS(cuMemsetD2D8),
    MEMSET_CALLS(cuMemsetD2D16),
    MEMSET_CALLS(cuMemsetD2D32),
    STREAM_CALL(cuStreamSynchronize, DC_WORK_STREAM_WAIT),
    [ID(cuCtxSynchronize)] = {.shape = WAITS_FOR_CURRENT_CONTEXT},
    [CTX_SYNCHRONIZE_V2] = {.shape = WAITS_FOR_CONTEXT_ARGUMENT},
    [ID(cuStreamDestroy_v2)] = {.shape = DESTROYS_STREAM},
    [ID(cuCtxDestroy_v2)] = {.shape = DESTROYS_CONTEXT},
    [ID(cuDevicePrimaryCtxRelease)] = {.shape = DESTROYS_CONTEXT},
    [ID(cuDevicePrimaryCtxRelease_v2)] = {.shape = DESTROYS_CONTEXT},
    [ID(cuDevicePrimaryCtxReset)] = {.shape = DESTROYS_CONTEXT},
    [ID(cuDevicePrimaryCtxReset_v2)] = {.shape = DESTROYS_CONTEXT},
    [ID(cuStreamBeginCapture_v2)] = {.shape = BEGINS_CAPTURE},
    [ID(cuStreamBeginCapture_v2_ptsz)] = {.shape = BEGINS_CAPTURE},
    [BEGIN_CAPTURE_TO_GRAPH] = {.shape = BEGINS_CAPTURE},
    [BEGIN_CAPTURE_TO_GRAPH_PTSZ] = {.shape = BEGINS_CAPTURE},
};
#define CALL_COUNT DC_COUNT(calls)

static dc_cuda_driver driver;
static dc_virtual_ordinal_of *virtual_ordinal_of;
static struct {
    __typeof__(cuptiSubscribe) *subscribe;
    __typeof__(cuptiUnsubscribe) *unsubscribe;
    __typeof__(cuptiEnableCallback) *enable;
    __typeof__(cuptiGetDeviceId) *device_id;
    __typeof__(cuptiGetResultString) *result_string;
    CUpti_SubscriberHandle subscriber;
} cupti;

/* Until a program captures a graph, no launch pays for asking whether it is being captured. */
static atomic_bool has_captured;

/* Each thread remembers where its last few streams live. The driver reuses handles, so whatever
 * destroys one starts a new era, in which nothing is remembered. */
static atomic_uint_fast64_t era = 1;
#define REMEMBERED 7
static _Thread_local __attribute__((tls_model("initial-exec"))) struct place {
    uint64_t era;
    CUcontext current;
    CUstream stream;
    dc_work work;
} remembered[REMEMBERED], being_destroyed;

static bool place_context(CUcontext context, uint32_t *ordinal)
{
    int shown = virtual_ordinal_of ? virtual_ordinal_of(context) : -1;
    if (shown < 0)
        return context && cupti.device_id(context, ordinal) == CUPTI_SUCCESS;
    *ordinal = (uint32_t)shown;
    return true;
}

/* By the stream's own context: a thread may wait on, or launch into, another device's stream. */
static bool place_stream(CUcontext current, CUstream stream, dc_work *work)
{
    struct place *place = &remembered[((uintptr_t)stream ^ (uintptr_t)current) % REMEMBERED];
    uint64_t now = atomic_load_explicit(&era, memory_order_acquire);
    if (place->era != now || place->stream != stream || place->current != current) {
        CUcontext owner;
        unsigned long long id;
        uint32_t ordinal;
        if (driver.cuStreamGetCtx(stream, &owner) || driver.cuStreamGetId(stream, &id) ||
            !place_context(owner, &ordinal))
            return false;
        *place = (struct place){
            now, current, stream, {.type = DC_TYPE_CUDA, .ordinal = ordinal, .stream = id}};
    }
    *work = place->work;
    return true;
}

static bool is_being_captured(CUstream stream)
{
    CUstreamCaptureStatus status;
    return atomic_load_explicit(&has_captured, memory_order_relaxed) &&
           stream != CU_STREAM_LEGACY && !driver.cuStreamIsCapturing(stream, &status) &&
           status != CU_STREAM_CAPTURE_STATUS_NONE;
}

static void saw_stream_work(const watched_call *call, CUcontext current, CUstream stream)
{
    if (!stream)
        stream = call->per_thread ? CU_STREAM_PER_THREAD : CU_STREAM_LEGACY;
    if (is_being_captured(stream))
        return;
    dc_work work;
    if (!place_stream(current, stream, &work)) {
        dc_source_count_missed(DC_TYPE_CUDA);
        return;
    }
    work.kind = call->kind;
    dc_source_report(&work);
}

static void saw_device_wait(CUcontext context)
{
    dc_work work = {.kind = DC_WORK_DEVICE_WAIT, .type = DC_TYPE_CUDA};
    if (place_context(context, &work.ordinal))
        dc_source_report(&work);
    else
        dc_source_count_missed(DC_TYPE_CUDA);
}

static void before_stream_is_destroyed(const CUpti_CallbackData *data)
{
    const cuStreamDestroy_v2_params *parameters = data->functionParams;
    if (!place_stream(data->context, parameters->hStream, &being_destroyed.work))
        being_destroyed.work.stream = 0;
    being_destroyed.work.kind = DC_WORK_STREAM_GONE;
    era++; /* now, since another thread may be given the handle before this call returns */
}

static void after_success(const watched_call *call, const CUpti_CallbackData *data)
{
    const char *parameters = data->functionParams;
    switch ((call_shape)call->shape) {
    case ON_STREAM_ARGUMENT:
        saw_stream_work(call, data->context, *(const CUstream *)(parameters + call->stream_offset));
        break;
    case ON_STREAM_IN_CONFIG:
        saw_stream_work(call, data->context,
                        ((const cuLaunchKernelEx_params *)parameters)->config->hStream);
        break;
    case ON_DEFAULT_STREAM:
        saw_stream_work(call, data->context, NULL);
        break;
    case WAITS_FOR_CURRENT_CONTEXT:
        saw_device_wait(data->context);
        break;
    case WAITS_FOR_CONTEXT_ARGUMENT: {
        CUcontext context = *(const CUcontext *)parameters;
        saw_device_wait(context ? context : data->context);
        break;
    }
    case DESTROYS_STREAM:
        if (being_destroyed.work.stream)
            dc_source_report(&being_destroyed.work);
        break;
    case DESTROYS_CONTEXT:
        era++;
        break;
    case BEGINS_CAPTURE:
        has_captured = true;
        break;
    case UNWATCHED:
        break;
    }
}

static void on_driver_call(void *unused, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                           const void *callback_data)
{
    (void)unused;
    if (domain != CUPTI_CB_DOMAIN_DRIVER_API || id >= CALL_COUNT)
        return;
    const CUpti_CallbackData *data = callback_data;
    if (data->callbackSite == CUPTI_API_ENTER) {
        if (calls[id].shape == DESTROYS_STREAM)
            before_stream_is_destroyed(data);
    } else if (*(const CUresult *)data->functionReturnValue == CUDA_SUCCESS) {
        after_success(&calls[id], data);
    }
}

static bool bind_cupti(void *library)
{
    return (cupti.subscribe = dlsym(library, "cuptiSubscribe")) &&
           (cupti.unsubscribe = dlsym(library, "cuptiUnsubscribe")) &&
           (cupti.enable = dlsym(library, "cuptiEnableCallback")) &&
           (cupti.device_id = dlsym(library, "cuptiGetDeviceId")) &&
           (cupti.result_string = dlsym(library, "cuptiGetResultString"));
}

static CUptiResult subscribe(void)
{
    CUptiResult result = cupti.subscribe(&cupti.subscriber, on_driver_call, NULL);
    if (result)
        return result;
    for (CUpti_CallbackId id = 0; id < CALL_COUNT && !result; id++) {
        if (calls[id].shape == UNWATCHED)
            continue;
        result = cupti.enable(1, cupti.subscriber, CUPTI_CB_DOMAIN_DRIVER_API, id);
        if (id >= BEGIN_CAPTURE_TO_GRAPH) /* which an older CUPTI does not know */
            result = CUPTI_SUCCESS;
    }
    if (result)
        cupti.unsubscribe(cupti.subscriber);
    return result;
}

static bool refuse(char *why_not, const char *reason, const char *detail)
{
    snprintf(why_not, DC_REASON_SIZE, "%s%s", reason, detail);
    return false;
}

static bool start(char why_not[DC_REASON_SIZE])
{
    void *driver_library = dc_cuda_driver_library(false);
    int version = 0, count = 0;
    if (!driver_library || !dc_cuda_driver_bind(driver_library, NULL, &driver))
        return refuse(why_not, "the CUDA driver is older than CUDA 12", "");
    if (driver.cuDriverGetVersion(&version) || driver.cuDeviceGetCount(&count) || count == 0)
        return refuse(why_not, "the program has not started CUDA on any device", "");
    void *library = dc_cupti_library(version / 1000, why_not, DC_REASON_SIZE);
    if (!library)
        return false;
    if (!bind_cupti(library))
        return refuse(why_not, "the library opened as CUPTI is something else: ", dlerror());

    virtual_ordinal_of = dc_virtual_in_effect() ? dc_virtual_find_ordinal_of() : NULL;
    era++;
    CUptiResult result = subscribe();
    if (result == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED ||
        result == CUPTI_ERROR_MAX_LIMIT_REACHED)
        return refuse(why_not, "another profiler holds CUPTI's one subscriber slot; run without it",
                      "");
    if (result) {
        const char *name = "an unknown error";
        cupti.result_string(result, &name);
        return refuse(why_not, "CUPTI would not start: ", name);
    }
    return true;
}

static void stop(void)
{
    cupti.unsubscribe(cupti.subscriber);
}

static bool current(uint32_t *ordinal)
{
    CUcontext context;
    return !driver.cuCtxGetCurrent(&context) && place_context(context, ordinal);
}

static bool watch(dc_watch how_much, char why_not[DC_REASON_SIZE])
{
    static bool started;
    if (started)
        stop();
    started = how_much != DC_WATCH_NOTHING && start(why_not);
    return started || how_much == DC_WATCH_NOTHING;
}

const dc_witness_calls dc_cuda_witness = {.watch = watch, .current = current};
