/* A Kokkos tool that judges nothing. For each stream it prints the callbacks' ids beside what the
 * witness saw during them, so that the driver can compare the two without the checker. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "src/inprocess/runtime/gpus.h"
#include "src/inprocess/runtime/witnesses.h"
#include "src/tool/abi.h"

/* Kokkos's own fences nest inside a stream's kernels, but the scenario's never nest. */
static _Thread_local struct {
    bool is_open;
    dc_call call;
    uint32_t devid;
    char label[64];
} event;

static void tell_work(const dc_work *work)
{
    bool fills = work->kind == DC_WORK_LAUNCH || work->kind == DC_WORK_MEMSET;
    bool belongs = event.call == DC_CALL_FENCE ? work->kind == DC_WORK_STREAM_WAIT : fills;
    if (event.is_open && belongs)
        printf("{\"record\":\"work\",\"label\":\"%s\",\"devid\":%" PRIu32 ",\"kind\":%d,"
               "\"ordinal\":%" PRIu32 ",\"stream\":%" PRId64 "}\n",
               event.label, event.devid, (int)work->kind, work->ordinal, (int64_t)work->stream);
}

static void begin(dc_call call, const char *label, uint32_t devid, uint64_t *handle)
{
    *handle = !strncmp(label, "device ", strlen("device "));
    if (!*handle)
        return;
    event.is_open = true;
    event.call = call;
    event.devid = devid;
    snprintf(event.label, sizeof event.label, "%s", label);
}

static void end(dc_call call, uint64_t handle)
{
    if (!handle)
        return;
    if (call != event.call)
        printf("{\"record\":\"wrong-end\",\"label\":\"%s\"}\n", event.label);
    event.is_open = false;
}

#define OBSERVE(name, call)                                                                        \
    void kokkosp_begin_##name(const char *label, uint32_t devid, uint64_t *id)                     \
    {                                                                                              \
        begin(call, label, devid, id);                                                             \
    }                                                                                              \
    void kokkosp_end_##name(uint64_t id)                                                           \
    {                                                                                              \
        end(call, id);                                                                             \
    }
OBSERVE(parallel_for, DC_CALL_FOR)
OBSERVE(parallel_reduce, DC_CALL_REDUCE)
OBSERVE(parallel_scan, DC_CALL_SCAN)
OBSERVE(fence, DC_CALL_FENCE)

static const char *name_witness(const dc_gpus *gpus)
{
    dc_witness_state state = {.watching = DC_WATCH_NOTHING};
    if (gpus->runtime && (state = dc_witnesses_state(gpus->runtime)).watching != DC_WATCH_NOTHING)
        return gpus->runtime->witness;
    fprintf(stderr, "no witness: %s\n", gpus->runtime ? state.why_not : gpus->why_none);
    return "none";
}

void kokkosp_init_library(int load_sequence, uint64_t version, uint32_t count, void *devices)
{
    (void)load_sequence, (void)count, (void)devices;
    static dc_gpus gpus;
    static const dc_witness_listener listener = {.work = tell_work};
    dc_witnesses_listen(&listener);
    dc_witnesses_start(DC_WATCH_ALL);
    dc_gpus_list(DC_GPUS_IF_LOADED, &gpus);
    printf("{\"record\":\"witness\",\"name\":\"%s\",\"interface\":%" PRIu64 ",\"uuids\":[",
           name_witness(&gpus), version);
    for (uint32_t ordinal = 0; ordinal < gpus.count; ordinal++)
        printf("%s\"%s\"", ordinal ? "," : "", gpus.gpus[ordinal].uuid);
    printf("],\"models\":[");
    for (uint32_t ordinal = 0; ordinal < gpus.count; ordinal++)
        printf("%s\"%s\"", ordinal ? "," : "", gpus.gpus[ordinal].name);
    puts("]}");
}

void kokkosp_declare_metadata(const char *key, const char *value)
{
    if (!strcmp(key, "Kokkos Version"))
        printf("{\"record\":\"release\",\"version\":\"%s\"}\n", value);
}

void kokkosp_request_tool_settings(uint32_t count, dc_tool_settings *settings)
{
    (void)count;
    settings->requires_global_fencing = false;
}

void kokkosp_finalize_library(void)
{
    dc_witnesses_stop();
}
