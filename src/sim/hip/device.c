/* The stand-in libamdhip64: its start, errors, devices, streams and events. */
#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "src/sim/hip/runtime.h"
#include "src/sim/model/fault.h"

static _Thread_local int current_device, last_error;
static _Thread_local bool is_loading_tools;

static void load_tool(const char *path)
{
    void *library = dlopen(path, RTLD_LAZY);
    bool (*on_load)(void *, uint64_t, uint64_t, const char *const *) =
        library ? dlsym(library, "OnLoad") : NULL;
    if (on_load)
        on_load(NULL, 0, 0, NULL);
}

/* As ROCR does (runtime.cpp, LoadTools), but with no table of HSA's calls to give them. */
static void load_tools(void)
{
    const char *rest = getenv("HSA_TOOLS_LIB");
    while (rest && *(rest += strspn(rest, " "))) {
        char path[PATH_MAX];
        bool is_quoted = *rest == '"';
        size_t length = strcspn(rest += is_quoted, is_quoted ? "\"" : " ");
        snprintf(path, sizeof path, "%.*s", (int)length, rest);
        load_tool(path);
        rest += length + (rest[length] != '\0');
    }
}

static void start(void)
{
    is_loading_tools = true;
    load_tools();
    is_loading_tools = false;
    sim_node_for_hip(&sim_visible);
}

int sim_hip_refusal(const char *call, int device)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (is_loading_tools)
        return SIM_NOT_INITIALIZED;
    pthread_once(&once, start);
    if (sim_fails(call))
        return SIM_UNKNOWN;
    if (sim_visible.count == 0)
        return SIM_NO_DEVICE;
    return device >= 0 && device < sim_visible.count ? SIM_OK : SIM_INVALID_DEVICE;
}

int sim_hip_result(int status)
{
    if (status)
        last_error = status;
    return status;
}

sim_context *sim_hip_context(void)
{
    sim_context_activate(current_device);
    return sim_context_primary(current_device);
}

sim_stream *sim_hip_stream(void *handle)
{
    return sim_stream_find(handle, handle > SIM_HIP_STREAM_PER_THREAD ? NULL : sim_hip_context());
}

int hipInit(unsigned flags)
{
    TRY(flags ? SIM_INVALID_VALUE : SIM_OK);
}

int hipPeekAtLastError(void)
{
    return last_error;
}

int hipGetLastError(void)
{
    int error = last_error;
    last_error = SIM_OK;
    return error;
}

int hipExtGetLastError(void)
{
    return hipGetLastError();
}

const char *hipGetErrorName(int error)
{
    return sim_status_names_of(error)->hip;
}

const char *hipGetErrorString(int error)
{
    return hipGetErrorName(error);
}

int hipGetDeviceCount(int *count)
{
    *count = 0;
    TRY(DONE(*count = sim_visible.count));
}

int hipSetDevice(int device)
{
    ON_HIP_DEVICE(device,
                  DONE(current_device = (device + sim_fault("wrong-current")) % sim_visible.count));
}

int hipGetDevice(int *device)
{
    TRY(DONE(*device = current_device));
}

int hipDeviceGet(int *device, int ordinal)
{
    ON_HIP_DEVICE(ordinal, DONE(*device = ordinal));
}

int hipSetDeviceFlags(unsigned flags)
{
    TRY(DONE(flags));
}

int hipDeviceSetCacheConfig(int preference)
{
    TRY(DONE(preference));
}

int hipDeviceGetName(char *name, int size, int device)
{
    ON_HIP_DEVICE(device, DONE(snprintf(name, (size_t)size, SIM_GPU_NAME)));
}

int hipDeviceGetUuid(char uuid[16], int device)
{
    ON_HIP_DEVICE(device, DONE(memcpy(uuid, sim_visible.gpus[device].hex, 16)));
}

static int print_address(char *text, int size, const sim_gpu *gpu)
{
    return DONE(snprintf(text, (size_t)size, "%04x:%02x:%02x.0", gpu->domain, gpu->bus, gpu->slot));
}

int hipDeviceGetPCIBusId(char *text, int size, int device)
{
    ON_HIP_DEVICE(device, print_address(text, size, &sim_visible.gpus[device]));
}

int hipDeviceGetByPCIBusId(int *device, const char *address)
{
    TRY((*device = sim_node_find_pci(&sim_visible, address)) < 0 ? SIM_INVALID_VALUE : SIM_OK);
}

int hipDeviceTotalMem(size_t *bytes, int device)
{
    ON_HIP_DEVICE(device, DONE(*bytes = SIM_GPU_BYTES));
}

int hipDeviceGetLimit(size_t *value, unsigned limit)
{
    TRY(sim_context_get_limit(sim_hip_context(), limit, value));
}

int hipDeviceSetLimit(unsigned limit, size_t value)
{
    TRY(sim_context_set_limit(sim_hip_context(), limit, value));
}

int hipDeviceSynchronize(void)
{
    TRY(SIM_OK);
}

int hipDeviceReset(void)
{
    TRY(DONE(sim_context_destroy(sim_hip_context())));
}

int hipDeviceCanAccessPeer(int *can, int device, int peer)
{
    ON_HIP_DEVICE(device, peer >= 0 && peer < sim_visible.count ? DONE(*can = device != peer)
                                                                : SIM_INVALID_DEVICE);
}

int hipDeviceEnablePeerAccess(int peer, unsigned flags)
{
    TRY(flags ? SIM_INVALID_VALUE : sim_context_set_peer(sim_hip_context(), peer, true));
}

int hipDeviceDisablePeerAccess(int peer)
{
    TRY(sim_context_set_peer(sim_hip_context(), peer, false));
}

int hipDeviceGetStreamPriorityRange(int *least, int *greatest)
{
    if (least)
        *least = 1;
    if (greatest)
        *greatest = -1;
    TRY(SIM_OK);
}

int hipStreamCreate(sim_stream **stream)
{
    TRY(sim_stream_create(sim_hip_context(), 0, 0, stream));
}

int hipStreamCreateWithFlags(sim_stream **stream, unsigned flags)
{
    TRY(sim_stream_create(sim_hip_context(), flags, 0, stream));
}

int hipStreamCreateWithPriority(sim_stream **stream, unsigned flags, int priority)
{
    TRY(sim_stream_create(sim_hip_context(), flags, priority, stream));
}

int hipStreamDestroy(void *stream)
{
    TRY(sim_stream_destroy(stream));
}

int hipGetStreamDeviceId(void *handle)
{
    const sim_stream *stream = sim_hip_refusal(__func__, 0) ? NULL : sim_hip_stream(handle);
    return stream ? stream->context->ordinal : -1;
}

int hipStreamGetDevice(void *stream, int *device)
{
    TRY(sim_hip_stream(stream) ? DONE(*device = sim_hip_stream(stream)->context->ordinal)
                               : SIM_INVALID_HANDLE);
}

int hipEventCreate(sim_event **event)
{
    TRY(sim_event_create(sim_hip_context(), event));
}

int hipEventCreateWithFlags(sim_event **event, unsigned flags)
{
    (void)flags;
    TRY(sim_event_create(sim_hip_context(), event));
}

int hipEventDestroy(sim_event *event)
{
    TRY(sim_event_destroy(event));
}

int hipEventQuery(sim_event *event)
{
    TRY(event ? SIM_OK : SIM_INVALID_HANDLE);
}

int hipEventSynchronize(sim_event *event)
{
    TRY(event ? SIM_OK : SIM_INVALID_HANDLE);
}

int hipEventElapsedTime(float *milliseconds, sim_event *start_event, sim_event *end_event)
{
    TRY(sim_event_elapsed(start_event, end_event, milliseconds));
}
