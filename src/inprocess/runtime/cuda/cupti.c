/* The witness on NVIDIA: CUPTI's callbacks around the driver's calls. They come on the calling
 * thread, and also from a runtime that is linked statically. A process has room for one subscriber,
 * and the program's own profiler goes first. */
#include "src/inprocess/runtime/cuda/cupti.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "ref/devid.h"
#include "ref/status.h"
#include "src/inprocess/runtime/awaited.h"
#include "src/inprocess/runtime/cuda/cupti_library.h"
#include "src/inprocess/runtime/memory/memory.h"
#include "src/inprocess/runtime/source.h"
#include "src/inprocess/runtime/virtual.h"

#define TAKEN "another profiler holds CUPTI's one subscriber slot; run without it"
#define OLDEST_DRIVER 12000
#define FIRST_OPTIONAL_ID 700  /* which the CUPTI of CUDA 12.0 does not know */
#define WORKS_FOR_PLACEMENT 64 /* after as many, no further launch is waited for */
#define RESTARTS_MAX 256       /* for a program that keeps choosing a device and never uses it */

dc_cupti_calls dc_cupti;
static struct {
    __typeof__(cuptiSubscribe) *subscribe;
    __typeof__(cuptiUnsubscribe) *unsubscribe;
    __typeof__(cuptiEnableCallback) *enable;
    __typeof__(cuptiGetResultString) *result_string;
} cupti;

static _Atomic CUpti_SubscriberHandle subscriber;
static _Atomic dc_watch watching;
static atomic_bool is_placing; /* also between the subscriptions that this takes */
static dc_awaited awaited;
static atomic_uint works_seen;
static _Atomic uint64_t turned_off[DC_CUPTI_CALL_LIMIT / 64]; /* between samples, by id */

static const CUpti_CallbackId resources[] = {
    CUPTI_CBID_RESOURCE_GRAPHNODE_CREATED,
    CUPTI_CBID_RESOURCE_STREAM_CREATED,
    CUPTI_CBID_RESOURCE_STREAM_DESTROY_STARTING,
    CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING,
};

/* False if there was no subscription. */
static bool unsubscribe(void)
{
    CUpti_SubscriberHandle held = atomic_exchange(&subscriber, NULL);
    watching = DC_WATCH_NOTHING;
    if (held)
        cupti.unsubscribe(held);
    return held;
}

static CUptiResult enable_call(bool on, CUpti_CallbackId id)
{
    CUpti_SubscriberHandle held = subscriber;
    return held ? cupti.enable(on, held, CUPTI_CB_DOMAIN_DRIVER_API, id) : CUPTI_SUCCESS;
}

static void resume(void)
{
    for (size_t i = 0; i < DC_COUNT(turned_off); i++) {
        uint64_t ids = turned_off[i] ? atomic_exchange(&turned_off[i], 0) : 0;
        for (; ids; ids &= ids - 1)
            enable_call(true, (CUpti_CallbackId)(i * 64) + (unsigned)__builtin_ctzll(ids));
    }
}

/* Switching one callback takes about as long as its coming does, so only those that the program
 * uses are switched. */
static void turn_off(CUpti_CallbackId id)
{
    if (dc_source_is_any_resumed())
        return;
    enable_call(false, id);
    turned_off[id / 64] |= UINT64_C(1) << id % 64;
    if (dc_source_is_any_resumed() || watching != DC_WATCH_SAMPLES)
        resume();
}

/* CUPTI stays attached, at some cost to each launch. cuptiFinalize would end that, but it waits for
 * running kernels and can crash other threads that are inside the driver. */
static void after_call_for_placement(CUpti_CallbackId id, const CUpti_CallbackData *data)
{
    dc_work work;
    if (!dc_cupti_after_call(id, data, &work))
        return;
    if (work.kind == DC_WORK_LAUNCH)
        dc_awaited_launch(&awaited, work.ordinal);
    if (++works_seen < WORKS_FOR_PLACEMENT && !dc_awaited_is_done(&awaited))
        return;
    if (atomic_compare_exchange_strong(&watching, &(dc_watch){DC_WATCH_PLACEMENT},
                                       DC_WATCH_NOTHING)) {
        unsubscribe();
        dc_awaited_give_up(&awaited);
    }
}

static void on_driver_call(dc_watch how_much, CUpti_CallbackId id, const CUpti_CallbackData *data)
{
    if (data->callbackSite == CUPTI_API_ENTER)
        dc_cupti_before_call(id, data);
    else if (how_much == DC_WATCH_PLACEMENT)
        after_call_for_placement(id, data);
    else if (how_much == DC_WATCH_ALL || dc_cupti_group_of(id) == DC_CUPTI_STATE ||
             dc_source_is_resumed())
        dc_cupti_after_call(id, data, NULL);
    else
        turn_off(id);
}

static void context_ending(CUcontext context)
{
    uint32_t ordinal;
    if (!dc_cupti_place_context(context, &ordinal))
        ordinal = DC_EVERY_DEVICE;
    dc_allocations_forget(DC_TYPE_CUDA, ordinal);
    dc_cupti_forget_streams();
    dc_cupti_forget_kernels();
}

static void on_resource(dc_watch how_much, CUpti_CallbackId id, const CUpti_ResourceData *data)
{
    if (id == CUPTI_CBID_RESOURCE_GRAPHNODE_CREATED)
        dc_cupti_node_created();
    else if (id == CUPTI_CBID_RESOURCE_STREAM_CREATED)
        dc_cupti_stream_created(data->context, data->resourceHandle.stream);
    else if (id == CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING)
        context_ending(data->context);
    else if (id == CUPTI_CBID_RESOURCE_STREAM_DESTROY_STARTING && how_much != DC_WATCH_PLACEMENT)
        dc_cupti_stream_ending(data->context, data->resourceHandle.stream);
}

static void on_callback(void *unused, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                        const void *data)
{
    (void)unused;
    dc_watch how_much = atomic_load_explicit(&watching, memory_order_acquire);
    if (how_much == DC_WATCH_NOTHING)
        return;
    if (domain == CUPTI_CB_DOMAIN_DRIVER_API && id < DC_CUPTI_CALL_LIMIT)
        on_driver_call(how_much, id, data);
    else if (domain == CUPTI_CB_DOMAIN_RESOURCE)
        on_resource(how_much, id, data);
}

static CUptiResult enable_callbacks(CUpti_SubscriberHandle held, dc_watch how_much)
{
    CUptiResult result = CUPTI_SUCCESS;
    for (size_t i = 0; i < DC_COUNT(resources) && !result; i++)
        result = cupti.enable(1, held, CUPTI_CB_DOMAIN_RESOURCE, resources[i]);
    for (CUpti_CallbackId id = 0; id < DC_CUPTI_CALL_LIMIT && !result; id++) {
        dc_cupti_group group = dc_cupti_group_of(id);
        if (how_much == DC_WATCH_PLACEMENT ? group == DC_CUPTI_WORK : group != DC_CUPTI_UNWATCHED)
            result = cupti.enable(1, held, CUPTI_CB_DOMAIN_DRIVER_API, id);
        if (id >= FIRST_OPTIONAL_ID)
            result = CUPTI_SUCCESS;
    }
    return result;
}

static bool subscribe(dc_watch how_much, char why_not[DC_REASON_SIZE])
{
    CUpti_SubscriberHandle held;
    CUptiResult result = cupti.subscribe(&held, on_callback, NULL);
    if (result == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED ||
        result == CUPTI_ERROR_MAX_LIMIT_REACHED)
        return dc_source_refuse(why_not, TAKEN);
    if (!result && (result = enable_callbacks(held, how_much)))
        cupti.unsubscribe(held);
    if (result) {
        const char *name = "an unknown error";
        cupti.result_string(result, &name);
        return dc_source_refuse(why_not, "CUPTI would not start: %s", name);
    }
    works_seen = 0;
    subscriber = held;
    watching = how_much;
    return true;
}

void dc_cupti_give_way(void)
{
    is_placing = false;
    if (unsubscribe())
        dc_source_lose(DC_TYPE_CUDA, TAKEN);
}

void dc_cupti_device_chosen(int device)
{
    static atomic_uint restarts;
    if (is_placing && restarts < RESTARTS_MAX && dc_awaited_choose(&awaited, device) &&
        watching == DC_WATCH_NOTHING) {
        restarts++;
        dc_source_watch_again(DC_TYPE_CUDA);
    }
}

static bool bind_cupti(void *library)
{
    return (cupti.subscribe = dlsym(library, "cuptiSubscribe")) &&
           (cupti.unsubscribe = dlsym(library, "cuptiUnsubscribe")) &&
           (cupti.enable = dlsym(library, "cuptiEnableCallback")) &&
           (cupti.result_string = dlsym(library, "cuptiGetResultString")) &&
           (dc_cupti.device_id = dlsym(library, "cuptiGetDeviceId")) &&
           (dc_cupti.stream_id = dlsym(library, "cuptiGetStreamIdEx"));
}

/* While the driver is starting it can only tell its version, and has no context yet. */
static bool check_driver(int *version, char why_not[DC_REASON_SIZE])
{
    static bool is_bound;
    int count = 0;
    void *library = is_bound ? NULL : dc_cuda_driver_library(false);
    if (library)
        is_bound = dc_cuda_driver_bind(library, NULL, &dc_cupti.driver) &&
                   dc_cuda_driver_bind(library, dc_virtual_library(), &dc_cupti.shown);
    if (!is_bound || dc_cupti.driver.cuDriverGetVersion(version) || *version < OLDEST_DRIVER)
        return dc_source_refuse(why_not, "the CUDA driver is older than CUDA 12");
    if (dc_source_is_entering(DC_TYPE_CUDA))
        return true;
    if (dc_cupti.driver.cuDeviceGetCount(&count) || count == 0)
        return dc_source_refuse(why_not, "the program has not started CUDA on any device");
    dc_cupti_note_earlier_contexts(count);
    return true;
}

static bool start(dc_watch how_much, char why_not[DC_REASON_SIZE])
{
    static bool has_cupti;
    int version = 0;
    if (!check_driver(&version, why_not))
        return false;
    if (!has_cupti) {
        void *library = dc_cupti_library(version / 1000, why_not, DC_REASON_SIZE);
        if (!library)
            return false;
        if (!(has_cupti = bind_cupti(library)))
            return dc_source_refuse(why_not, "the library opened as CUPTI is something else: %s",
                                    dlerror());
    }
    dc_cupti_hook_program();

    /* Whatever was known may have changed while nobody watched. */
    dc_cupti_forget_streams();
    dc_cupti_forget_kernels();
    if (how_much != DC_WATCH_PLACEMENT)
        dc_memory_forget(DC_TYPE_CUDA);
    return subscribe(how_much, why_not);
}

static bool watch(dc_watch how_much, char why_not[DC_REASON_SIZE])
{
    dc_watch before = watching;
    is_placing = how_much == DC_WATCH_PLACEMENT;
    if (before == how_much)
        return true;
    if (before >= DC_WATCH_SAMPLES && how_much >= DC_WATCH_SAMPLES) {
        watching = how_much;
        resume();
        return true;
    }
    unsubscribe();
    return how_much == DC_WATCH_NOTHING || start(how_much, why_not);
}

static bool current(uint32_t *ordinal)
{
    CUcontext context;
    return !dc_cupti.driver.cuCtxGetCurrent(&context) && dc_cupti_place_context(context, ordinal);
}

bool dc_cupti_may_be_in_callback(void)
{
    return subscriber;
}

const dc_witness_calls dc_cuda_witness = {watch, resume, current};
