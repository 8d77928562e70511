#include "src/sim/device.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "src/sim/fault.h"
#include "src/sim/node.h"

#define CONTEXTS_MAX (4 * SIM_GPUS_MAX)
#define STREAMS_MAX 4096
#define STEPS_MAX 64
#define ARGUMENTS_MAX 8

typedef struct allocation {
    char *start;
    size_t size;
    sim_context *context;
    struct allocation *next;
} allocation;

typedef struct {
    void (*run)(void **arguments);
    max_align_t values[ARGUMENTS_MAX];
} step;

struct sim_graph {
    atomic_int holders;
    int count;
    step steps[STEPS_MAX];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static sim_context contexts[CONTEXTS_MAX]; /* the primary ones first */
static sim_stream streams[STREAMS_MAX];
static allocation *allocations;
static atomic_uint_fast64_t last_stream_id;

static void activate_context(sim_context *context, int ordinal)
{
    *context = (sim_context){ordinal, true, {context, ++last_stream_id, NULL}};
}

sim_context *sim_primary_context(int ordinal, bool activate)
{
    pthread_mutex_lock(&lock);
    if (activate && !contexts[ordinal].active)
        activate_context(&contexts[ordinal], ordinal);
    pthread_mutex_unlock(&lock);
    return &contexts[ordinal];
}

sim_context *sim_context_create(int ordinal)
{
    sim_context *context = NULL;
    pthread_mutex_lock(&lock);
    for (int i = SIM_GPUS_MAX; i < CONTEXTS_MAX && !context; i++)
        if (!contexts[i].active)
            activate_context(context = &contexts[i], ordinal);
    pthread_mutex_unlock(&lock);
    return context;
}

void sim_context_destroy(sim_context *context)
{
    pthread_mutex_lock(&lock);
    context->active = false;
    for (int i = 0; i < STREAMS_MAX; i++)
        if (streams[i].context == context)
            streams[i].context = NULL;
    pthread_mutex_unlock(&lock);
}

sim_context *sim_misplace(sim_context *context, int count, const char *fault)
{
    return sim_fault(fault) ? sim_primary_context((context->ordinal + 1) % count, true) : context;
}

int sim_stream_create(sim_context *context, sim_stream **out)
{
    int i = 0;
    pthread_mutex_lock(&lock);
    while (i < STREAMS_MAX && streams[i].context)
        i++;
    if (i < STREAMS_MAX) {
        streams[i] = (sim_stream){context, ++last_stream_id, NULL};
        *out = &streams[i];
    }
    pthread_mutex_unlock(&lock);
    return i < STREAMS_MAX ? SIM_OK : SIM_OUT_OF_MEMORY;
}

static sim_stream *created_stream(void *handle)
{
    bool is_ours = (uintptr_t)handle - (uintptr_t)streams < sizeof streams;
    return is_ours && ((sim_stream *)handle)->context ? handle : NULL;
}

int sim_stream_destroy(void *handle)
{
    pthread_mutex_lock(&lock);
    sim_stream *stream = created_stream(handle);
    if (stream)
        stream->context = NULL;
    pthread_mutex_unlock(&lock);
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
        *stream = (sim_stream){current, ++last_stream_id, NULL};
    return stream;
}

int sim_allocate(sim_context *context, size_t size, void **out)
{
    allocation *block = malloc(sizeof *block);
    char *start = calloc(1, size + 1);
    if (!block || !start) {
        free(block);
        free(start);
        return SIM_OUT_OF_MEMORY;
    }
    pthread_mutex_lock(&lock);
    *block = (allocation){start, size, context, allocations};
    allocations = block;
    pthread_mutex_unlock(&lock);
    *out = start;
    return SIM_OK;
}

int sim_free(void *pointer)
{
    pthread_mutex_lock(&lock);
    allocation **link = &allocations;
    while (*link && (*link)->start != pointer)
        link = &(*link)->next;
    allocation *block = *link;
    if (block)
        *link = block->next;
    pthread_mutex_unlock(&lock);
    if (!block)
        return pointer ? SIM_INVALID_VALUE : SIM_OK;
    free(block->start);
    free(block);
    return SIM_OK;
}

sim_context *sim_owner(const void *pointer)
{
    pthread_mutex_lock(&lock);
    const allocation *block = allocations;
    while (block && (uintptr_t)pointer - (uintptr_t)block->start >= block->size)
        block = block->next;
    sim_context *owner = block ? block->context : NULL;
    pthread_mutex_unlock(&lock);
    return owner;
}

static int record(sim_graph *graph, sim_kernel kernel, void **arguments)
{
    if (!kernel.argument_sizes || graph->count == STEPS_MAX)
        return SIM_NOT_SUPPORTED;
    step *next = &graph->steps[graph->count];
    for (int i = 0; kernel.argument_sizes[i]; i++) {
        if (i == ARGUMENTS_MAX || kernel.argument_sizes[i] > sizeof *next->values)
            return SIM_NOT_SUPPORTED;
        memcpy(&next->values[i], arguments[i], kernel.argument_sizes[i]);
    }
    next->run = kernel.run;
    graph->count++;
    return SIM_OK;
}

static int run(sim_stream *stream, sim_kernel kernel, void **arguments)
{
    if (!stream)
        return SIM_INVALID_HANDLE;
    if (kernel.run && stream->capture)
        return record(stream->capture, kernel, arguments);
    if (kernel.run)
        kernel.run(arguments);
    return SIM_OK;
}

int sim_launch(sim_stream *stream, sim_kernel kernel, void **arguments)
{
    if (sim_fails("launch"))
        return SIM_UNKNOWN;
    return run(stream, sim_fault("lost-launch") ? (sim_kernel){NULL, NULL} : kernel, arguments);
}

static void fill(void **arguments)
{
    char *to = *(char **)arguments[0];
    size_t width = *(size_t *)arguments[2], count = *(size_t *)arguments[3];
    for (size_t i = 0; i < count; i++)
        memcpy(to + i * width, arguments[1], width);
}

int sim_fill(sim_stream *stream, void *to, uint32_t value, size_t width, size_t count)
{
    static const size_t sizes[] = {sizeof to, sizeof value, sizeof width, sizeof count, 0};
    if (count > 0 && (!sim_owner(to) || !sim_owner((char *)to + width * count - 1)))
        return SIM_INVALID_VALUE;
    return run(stream, (sim_kernel){fill, sizes}, (void *[]){&to, &value, &width, &count});
}

int sim_wait(const sim_stream *stream)
{
    if (!stream)
        return SIM_INVALID_HANDLE;
    return stream->capture ? SIM_CAPTURE_UNSUPPORTED : SIM_OK;
}

int sim_capture_begin(sim_stream *stream)
{
    if (!stream)
        return SIM_INVALID_HANDLE;
    if (stream == &stream->context->legacy)
        return SIM_CAPTURE_UNSUPPORTED;
    if (stream->capture)
        return SIM_ILLEGAL_STATE;
    stream->capture = calloc(1, sizeof *stream->capture);
    return stream->capture ? SIM_OK : SIM_OUT_OF_MEMORY;
}

int sim_capture_end(sim_stream *stream, sim_graph **out)
{
    if (!stream || !stream->capture)
        return SIM_ILLEGAL_STATE;
    *out = sim_graph_hold(stream->capture);
    stream->capture = NULL;
    return SIM_OK;
}

int sim_graph_launch(const sim_stream *stream, sim_graph *graph)
{
    if (!stream || !graph)
        return SIM_INVALID_HANDLE;
    if (sim_fails("launch"))
        return SIM_UNKNOWN;
    for (int i = 0; i < graph->count; i++) {
        void *arguments[ARGUMENTS_MAX];
        for (int a = 0; a < ARGUMENTS_MAX; a++)
            arguments[a] = &graph->steps[i].values[a];
        graph->steps[i].run(arguments);
    }
    return SIM_OK;
}

sim_graph *sim_graph_hold(sim_graph *graph)
{
    graph->holders++;
    return graph;
}

int sim_graph_release(sim_graph *graph)
{
    if (!graph)
        return SIM_INVALID_VALUE;
    if (--graph->holders == 0)
        free(graph);
    return SIM_OK;
}
