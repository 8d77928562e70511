#include "src/sim/model/context.h"

#include <stdlib.h>
#include <time.h>

#include "src/sim/model/fault.h"
#include "src/sim/model/graph.h"
#include "src/sim/model/memory.h"
#include "src/sim/model/presence.h"
#include "src/sim/model/process.h"

#define CONTEXTS_MAX (4 * SIM_GPUS_MAX)
#define STREAMS_MAX (1 << 16)

static sim_context contexts[CONTEXTS_MAX]; /* the primary ones first */
static sim_stream streams[STREAMS_MAX];
static int streams_used; /* none from here on has ever been */
static atomic_uint_fast64_t last_stream_id;

/* The first limits are the sizes of a thread's stack, of printf's buffer and of the heap. */
static void activate(sim_context *context, int ordinal)
{
    static const size_t limits[SIM_LIMITS] = {1024, 1 << 20, 8 << 20};
    context->ordinal = ordinal;
    context->legacy = (sim_stream){.context = context, .id = ++last_stream_id};
    for (int peer = 0; peer < SIM_GPUS_MAX; peer++)
        context->peers[peer] = false;
    for (int limit = 0; limit < SIM_LIMITS; limit++)
        context->limits[limit] = limits[limit];
    context->presence = sim_presence_begin(&sim_visible.gpus[ordinal]);
    context->active = true;
}

sim_context *sim_context_primary(int ordinal)
{
    return &contexts[ordinal];
}

bool sim_context_activate(int ordinal)
{
    if (contexts[ordinal].active)
        return false;
    sim_lock();
    bool is_new = !contexts[ordinal].active;
    if (is_new)
        activate(&contexts[ordinal], ordinal);
    sim_unlock();
    return is_new;
}

sim_context *sim_context_create(int ordinal)
{
    sim_context *context = NULL;
    sim_lock();
    for (int i = SIM_GPUS_MAX; i < CONTEXTS_MAX && !context; i++)
        if (!contexts[i].active)
            activate(context = &contexts[i], ordinal);
    sim_unlock();
    return context;
}

void sim_context_destroy(sim_context *context)
{
    sim_memory_free_all(context);
    sim_lock();
    context->active = false;
    sim_presence_end(context->presence);
    context->presence = NULL;
    for (int i = 0; i < streams_used; i++)
        if (streams[i].context == context)
            streams[i] = (sim_stream){0};
    sim_unlock();
}

sim_context *sim_context_misplace(sim_context *context, const char *fault)
{
    if (!context || !sim_fault(fault))
        return context;
    int next = (context->ordinal + 1) % sim_visible.count;
    sim_context_activate(next);
    return &contexts[next];
}

int sim_context_set_peer(sim_context *context, int peer, bool enabled)
{
    if (peer < 0 || peer >= sim_visible.count || peer == context->ordinal)
        return SIM_INVALID_DEVICE;
    if (atomic_exchange(&context->peers[peer], enabled) != enabled)
        return SIM_OK;
    return enabled ? SIM_PEER_ALREADY_ENABLED : SIM_PEER_NOT_ENABLED;
}

int sim_context_get_limit(const sim_context *context, unsigned limit, size_t *value)
{
    if (limit >= SIM_LIMITS)
        return SIM_INVALID_VALUE;
    *value = context->limits[limit];
    return SIM_OK;
}

int sim_context_set_limit(sim_context *context, unsigned limit, size_t value)
{
    if (limit >= SIM_LIMITS)
        return SIM_INVALID_VALUE;
    context->limits[limit] = value;
    return SIM_OK;
}

int sim_stream_create(sim_context *context, unsigned flags, int priority, sim_stream **out)
{
    int i = 0;
    context = sim_context_misplace(context, "wrong-device");
    sim_lock();
    while (i < STREAMS_MAX && streams[i].context)
        i++;
    if (i < STREAMS_MAX) {
        streams[i] = (sim_stream){context, ++last_stream_id, flags, priority, NULL};
        streams_used += i == streams_used;
        *out = &streams[i];
    }
    sim_unlock();
    return i < STREAMS_MAX ? SIM_OK : SIM_OUT_OF_MEMORY;
}

static sim_stream *created_stream(void *handle)
{
    bool is_ours = (uintptr_t)handle - (uintptr_t)streams < sizeof streams;
    return is_ours && ((sim_stream *)handle)->context ? handle : NULL;
}

int sim_stream_destroy(void *handle)
{
    sim_lock();
    sim_stream *stream = created_stream(handle);
    if (stream)
        *stream = (sim_stream){0};
    sim_unlock();
    return stream ? SIM_OK : SIM_INVALID_HANDLE;
}

sim_stream *sim_stream_find(void *handle, sim_context *current)
{
    static _Thread_local sim_stream own[CONTEXTS_MAX];
    if ((uintptr_t)handle > 2)
        return created_stream(handle);
    if (!current || !current->active)
        return NULL;
    if ((uintptr_t)handle < 2)
        return &current->legacy;
    sim_stream *stream = &own[current - contexts];
    if (stream->id < current->legacy.id)
        *stream = (sim_stream){.context = current, .id = ++last_stream_id};
    return stream;
}

int sim_stream_wait(const sim_stream *stream)
{
    if (!stream)
        return SIM_INVALID_HANDLE;
    return stream->capture ? SIM_CAPTURE_UNSUPPORTED : SIM_OK;
}

int sim_stream_begin_capture(sim_stream *stream)
{
    if (!stream)
        return SIM_INVALID_HANDLE;
    if (stream == &stream->context->legacy)
        return SIM_CAPTURE_UNSUPPORTED;
    if (stream->capture)
        return SIM_ILLEGAL_STATE;
    sim_graph *graph;
    sim_graph_create(&graph);
    sim_lock(); /* another stream's capture may be ending */
    stream->capture = graph;
    sim_unlock();
    return SIM_OK;
}

int sim_stream_end_capture(sim_stream *stream, sim_graph **out)
{
    if (!stream || !stream->capture)
        return SIM_ILLEGAL_STATE;
    *out = stream->capture;
    sim_lock();
    stream->capture = NULL;
    for (int i = 0; i < streams_used; i++)
        if (streams[i].capture == *out)
            streams[i].capture = NULL;
    sim_unlock();
    return SIM_OK;
}

int sim_stream_wait_event(sim_stream *stream, const sim_event *event)
{
    if (!stream || !event)
        return SIM_INVALID_HANDLE;
    if (!event->captured_in || stream->capture || !created_stream(stream))
        return SIM_OK;
    sim_lock();
    for (int i = 0; i < streams_used; i++)
        if (streams[i].id == event->captured_in)
            stream->capture = streams[i].capture;
    sim_unlock();
    return SIM_OK;
}

int sim_event_create(sim_context *context, sim_event **out)
{
    *out = sim_zeroed(sizeof **out);
    (*out)->context = context;
    return SIM_OK;
}

int sim_event_destroy(sim_event *event)
{
    int status = event ? SIM_OK : SIM_INVALID_HANDLE;
    free(event);
    return status;
}

int sim_event_record(sim_event *event, const sim_stream *stream)
{
    if (!event || !stream || stream->context != event->context)
        return SIM_INVALID_HANDLE;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    event->milliseconds = (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
    event->captured_in = stream->capture ? stream->id : 0;
    return SIM_OK;
}

int sim_event_elapsed(const sim_event *start, const sim_event *end, float *milliseconds)
{
    if (!start || !end || start->milliseconds == 0 || end->milliseconds == 0)
        return SIM_INVALID_HANDLE;
    *milliseconds = (float)(end->milliseconds - start->milliseconds);
    return SIM_OK;
}
