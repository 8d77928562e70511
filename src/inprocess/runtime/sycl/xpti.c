#include "src/inprocess/runtime/sycl/xpti.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <string.h>

#include "ref/devid.h"
#include "ref/status.h"
#include "src/inprocess/runtime/layered.h"
#include "src/inprocess/runtime/loaded.h"
#include "src/inprocess/runtime/source.h"
#include "src/inprocess/runtime/sycl/level_zero.h"
#include "src/inprocess/runtime/sycl/sycl_devices.h"
#include "src/inprocess/runtime/sycl/sycl_queues.h"

/* From xpti/xpti_data_types.h. Unified Runtime gives a pointer to each argument, and to a result
 * that is 0 for success. */
enum {
    FUNCTION_BEGIN = 28,
    FUNCTION_END = 29
};

typedef struct {
    uint32_t id;
    const char *name;
    void **const *arguments;
    const int32_t *result;
} traced_call;

typedef enum {
    NOT_LOOKED_UP,
    OTHER,
    WORKS, /* on the queue that is its first argument */
    MAKES_QUEUE,
    RETAINS_QUEUE,
    RELEASES_QUEUE,
    NAMES_DEVICE
} call_role;

typedef struct {
    const char *name;
    call_role role;
    dc_work_kind kind;
    size_t device; /* the place of that argument; the new queue comes two later */
} known_call;

/* By name, since the launch and its arguments differ from release to release. */
static const known_call known_calls[] = {
    {"", .role = NOT_LOOKED_UP},
    {"", .role = OTHER},
    {"urEnqueueKernelLaunch", WORKS, .kind = DC_WORK_LAUNCH},
    {"urEnqueueKernelLaunchWithArgsExp", WORKS, .kind = DC_WORK_LAUNCH},
    {"urEnqueueKernelLaunchCustomExp", WORKS, .kind = DC_WORK_LAUNCH},
    {"urEnqueueCooperativeKernelLaunchExp", WORKS, .kind = DC_WORK_LAUNCH},
    {"urEnqueueCommandBufferExp", WORKS, .kind = DC_WORK_LAUNCH},
    {"urEnqueueGraphExp", WORKS, .kind = DC_WORK_LAUNCH},
    {"urEnqueueUSMFill", WORKS, .kind = DC_WORK_MEMSET},
    {"urEnqueueUSMFill2D", WORKS, .kind = DC_WORK_MEMSET},
    {"urEnqueueMemBufferFill", WORKS, .kind = DC_WORK_MEMSET},
    {"urEnqueueUSMMemcpy", WORKS, .kind = DC_WORK_COPY},
    {"urEnqueueUSMMemcpy2D", WORKS, .kind = DC_WORK_COPY},
    {"urEnqueueMemBufferCopy", WORKS, .kind = DC_WORK_COPY},
    {"urEnqueueMemBufferRead", WORKS, .kind = DC_WORK_COPY},
    {"urEnqueueMemBufferWrite", WORKS, .kind = DC_WORK_COPY},
    {"urQueueFinish", WORKS, .kind = DC_WORK_STREAM_WAIT},
    {"urQueueCreate", MAKES_QUEUE, .device = 1},
    {"urQueueCreateWithNativeHandle", MAKES_QUEUE, .device = 2},
    {"urQueueRetain", .role = RETAINS_QUEUE},
    {"urQueueRelease", .role = RELEASES_QUEUE},
    {"urDeviceGetNativeHandle", .role = NAMES_DEVICE},
};

static atomic_bool is_subscribed, is_numbered, is_watching;
static dc_sycl_devices listed;
static const void *handles[DC_GPUS_MAX]; /* Unified Runtime's, for each of those */
static _Thread_local const void *last_named_device;

static const known_call *look_up(const traced_call *call)
{
    static _Atomic unsigned char by_id[1024];
    unsigned char row = call->id < DC_COUNT(by_id) ? by_id[call->id] : NOT_LOOKED_UP;
    if (row == NOT_LOOKED_UP) {
        for (row = DC_COUNT(known_calls) - 1;
             row > OTHER && strcmp(known_calls[row].name, call->name);)
            row--;
        if (call->id < DC_COUNT(by_id))
            by_id[call->id] = row;
    }
    return &known_calls[row];
}

/* A sub-device that the program has split off has no number of Kokkos's. */
static bool report(dc_work_kind kind, const dc_sycl_queue *queue)
{
    for (uint32_t i = 0; i < listed.count; i++) {
        if (handles[i] == queue->device) {
            dc_source_report(&(dc_work){.kind = kind,
                                        .type = DC_TYPE_SYCL,
                                        .ordinal = listed.devices[i].ordinal,
                                        .stream = queue->number});
            return true;
        }
    }
    return false;
}

static void on_success(const traced_call *call, const known_call *known)
{
    dc_sycl_queue queue;
    if (known->role == MAKES_QUEUE) {
        void *const *made = *call->arguments[known->device + 2];
        dc_sycl_queues_add(*made, *call->arguments[known->device]);
    } else if (known->role == RETAINS_QUEUE) {
        dc_sycl_queues_retain(*call->arguments[0]);
    } else if (known->role == NAMES_DEVICE) {
        last_named_device = *call->arguments[0];
    } else if (known->role == WORKS && is_watching) {
        if (!dc_sycl_queues_find(*call->arguments[0], &queue) || !report(known->kind, &queue))
            dc_source_count_missed(DC_TYPE_SYCL);
    }
}

static void on_call(uint16_t point, void *parent, void *event, uint64_t instance, const void *data)
{
    (void)parent, (void)event, (void)instance;
    const traced_call *call = data;
    const known_call *known = look_up(call);
    if (known->role == WORKS)
        dc_layered_set_working(point == FUNCTION_BEGIN);
    if (point == FUNCTION_END && *call->result == 0)
        on_success(call, known);
    /* Beforehand, since by its end another thread may have made a queue at the same address. */
    dc_sycl_queue queue;
    if (point == FUNCTION_BEGIN && known->role == RELEASES_QUEUE &&
        dc_sycl_queues_release(*call->arguments[0], &queue) && is_watching)
        report(DC_WORK_STREAM_GONE, &queue);
}

void dc_xpti_subscribe(const char *stream)
{
    void *framework = strcmp(stream, "ur.call") ? NULL : dc_loaded_open("libxptifw");
    if (!framework)
        return;
    uint8_t (*register_stream)(const char *) = dlsym(framework, "xptiRegisterStream");
    int32_t (*register_callback)(uint8_t, uint16_t, __typeof__(on_call) *) =
        dlsym(framework, "xptiRegisterCallback");
    if (!register_stream || !register_callback || atomic_exchange(&is_subscribed, true))
        return;
    register_callback(register_stream(stream), FUNCTION_BEGIN, on_call);
    register_callback(register_stream(stream), FUNCTION_END, on_call);
}

/* A sycl::device does not tell its handle in Unified Runtime, but asking it for its native one
 * makes a call that does. */
static bool number_devices(char why_not[DC_REASON_SIZE])
{
    if (!dc_sycl_devices_list(DC_GPUS_IF_LOADED, &listed, why_not))
        return false;
    for (uint32_t i = 0; i < listed.count; i++) {
        last_named_device = NULL;
        uintptr_t native = listed.native_handle(listed.devices[i].object);
        handles[i] = last_named_device;
        if (listed.devices[i].is_level_zero)
            dc_level_zero_add_device((void *)native);
    }
    return true;
}

static bool watch(dc_watch how_much, char why_not[DC_REASON_SIZE])
{
    if (how_much == DC_WATCH_NOTHING || how_much == DC_WATCH_PLACEMENT) {
        is_watching = false;
        return dc_source_refuse(why_not, "SYCL is witnessed only in a Kokkos program");
    }
    if (!is_subscribed && dc_layered_lacks_variables(DC_TYPE_SYCL, why_not))
        return false;
    /* Listing the devices would start SYCL in a program that only links it. */
    if (!dc_sycl_queues_were_made())
        return dc_source_refuse(why_not, "when Kokkos started, XPTI had reported no SYCL queue; "
                                         "it needs oneAPI 2025 or later, with libxptifw.so");
    is_numbered = is_numbered || number_devices(why_not);
    is_watching = is_numbered;
    return is_watching;
}

const dc_witness_calls dc_sycl_witness = {.watch = watch};
