/* The scenario on the bare runtime, CUDA or HIP: a small, correct Kokkos. It is valid C++ too,
 * which HIP's NVIDIA platform demands.
 *
 *     --query                tell what the runtime says, and stop
 *     --kokkos-device-id=N   visit that device alone, and not all of them
 *     --plant=RULE           break that rule
 *     --time=N               time N launches */
#include <pthread.h>

#include "gpu_tests/scenario/callbacks.h"
#include "gpu_tests/scenario/common.h"
#include "gpu_tests/scenario/kernel.h"

enum {
    DEFAULT_STREAM,
    PLAIN,
    COOPERATIVE,
    GRAPH,
    SECOND_THREAD,
    STREAMS_PER_DEVICE
};

#define LAUNCHES_PER_STREAM 3

static const char *const stream_names[STREAMS_PER_DEVICE] = {
    "default stream", "plain launch", "cooperative launch", "graph launch", "second thread"};

typedef struct {
    int kind, ordinal;
    stream_label label;
    dc_devid id;
    gpu_stream handle;
    GPU(GraphExec_t) graph;
    uint32_t *cell;
} tested_stream;

static const dim3 one = {1, 1, 1};

static void launch_kernel(tested_stream *s)
{
    uint32_t amount = s->id.instance;
    void *arguments[] = {&s->cell, &amount};
    if (s->kind == COOPERATIVE)
        MUST(LaunchCooperativeKernel, add_kernel(), one, one, arguments, 0, s->handle);
    else
        MUST(LaunchKernel, add_kernel(), one, one, arguments, 0, s->handle);
}

static void capture_graph(tested_stream *s)
{
    GPU(Graph_t) graph;
    MUST(StreamBeginCapture, s->handle, GPU(StreamCaptureModeThreadLocal));
    launch_kernel(s);
    MUST(StreamEndCapture, s->handle, &graph);
    MUST(GraphInstantiateWithFlags, &s->graph, graph, 0);
    MUST(GraphDestroy, graph);
}

static tested_stream open_stream(int ordinal, int kind, uint32_t instance)
{
    tested_stream s = {.kind = kind,
                       .ordinal = ordinal,
                       .label = label_stream(ordinal, stream_names[kind]),
                       .id = {GPU_TYPE, (uint32_t)ordinal, instance}};
    MUST(SetDevice, ordinal);
    MUST(Malloc, (void **)&s.cell, sizeof *s.cell);
    if (kind != DEFAULT_STREAM)
        MUST(StreamCreate, &s.handle);
    if (kind == GRAPH)
        capture_graph(&s);
    return s;
}

static void close_stream(tested_stream *s)
{
    MUST(SetDevice, s->ordinal);
    if (s->kind == GRAPH)
        MUST(GraphExecDestroy, s->graph);
    if (s->kind != DEFAULT_STREAM)
        MUST(StreamDestroy, s->handle);
    MUST(Free, s->cell);
}

static void launch_many(tested_stream *s, long count)
{
    for (long i = 0; i < count; i++) {
        uint64_t handle = begin_kernel(s->label.text, s->id);
        if (s->kind == GRAPH)
            MUST(GraphLaunch, s->graph, s->handle);
        else
            launch_kernel(s);
        end_kernel(handle);
    }
}

/* A View's initialisation, an empty range, and real kernels. */
static void fill_stream(tested_stream *s)
{
    MUST(SetDevice, s->ordinal);
    uint64_t handle = begin_kernel(s->label.text, s->id);
    MUST(MemsetAsync, s->cell, 0, sizeof *s->cell, s->handle);
    end_kernel(handle);
    end_kernel(begin_kernel(s->label.text, s->id));
    launch_many(s, LAUNCHES_PER_STREAM);
}

static void fence_stream(const tested_stream *s, gpu_stream stream)
{
    uint64_t handle = begin_fence(s->label.text, s->id);
    MUST(StreamSynchronize, stream);
    end_fence(handle);
}

static void *fill_in_thread(void *s)
{
    fill_stream((tested_stream *)s);
    return NULL;
}

static void fill_device(tested_stream streams[STREAMS_PER_DEVICE])
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, fill_in_thread, &streams[SECOND_THREAD]) != 0) {
        fputs("cannot start a second thread\n", stderr);
        exit(EXIT_FAILURE);
    }
    for (int kind = 0; kind < SECOND_THREAD; kind++)
        fill_stream(&streams[kind]);
    pthread_join(thread, NULL);
}

/* A created stream is fenced while `home` is current, so its device is known from it alone. */
static void fence_device(const tested_stream streams[STREAMS_PER_DEVICE], int home, dc_rule defect)
{
    for (int kind = 0; kind < STREAMS_PER_DEVICE; kind++) {
        bool strays = defect == DC_RULE_STREAM_MISMATCH && kind == PLAIN;
        MUST(SetDevice, kind == DEFAULT_STREAM ? streams[kind].ordinal : home);
        fence_stream(&streams[kind], streams[strays ? GRAPH : kind].handle);
    }
}

static void fence_globally(int first, int last)
{
    uint64_t handle = begin_fence("global fence", (dc_devid){.type = GPU_TYPE});
    for (int ordinal = first; ordinal <= last; ordinal++) {
        MUST(SetDevice, ordinal);
        gpu_must(GPU(DeviceSynchronize)(), "DeviceSynchronize");
    }
    end_fence(handle);
}

/* The kernel is given another device's cell, and told to leave it alone. */
static void launch_on_foreign_cell(const tested_stream *s, int owner)
{
    uint32_t *cell, amount = 0;
    void *arguments[] = {&cell, &amount};
    MUST(SetDevice, owner);
    MUST(Malloc, (void **)&cell, sizeof *cell);
    MUST(SetDevice, s->ordinal);
    uint64_t handle = begin_kernel("another device's cell", s->id);
    MUST(LaunchKernel, add_kernel(), one, one, arguments, 0, s->handle);
    end_kernel(handle);
    fence_stream(s, s->handle);
    MUST(Free, cell);
}

static void visit_devices(int first, int last, int device_count, dc_rule defect)
{
    int count = (last - first + 1) * STREAMS_PER_DEVICE;
    tested_stream *streams = (tested_stream *)calloc((size_t)count, sizeof *streams);
    if (!streams)
        abort();
    for (int i = 0; i < count; i++)
        streams[i] =
            open_stream(first + i / STREAMS_PER_DEVICE, i % STREAMS_PER_DEVICE, (uint32_t)i + 1);
    for (int i = 0; i < count; i += STREAMS_PER_DEVICE)
        fill_device(&streams[i]);
    for (int i = 0; i < count; i += STREAMS_PER_DEVICE)
        fence_device(&streams[i], first, defect);
    if (defect == DC_RULE_FOREIGN_MEMORY)
        launch_on_foreign_cell(&streams[PLAIN], (first + 1) % device_count);
    fence_globally(first, last);
    for (tested_stream *s = streams; s < streams + count; s++) {
        tell_stream(s->label.text, s->ordinal, s->cell, LAUNCHES_PER_STREAM * s->id.instance);
        close_stream(s);
    }
    free(streams);
}

static void launch_and_fence(long count, void *context)
{
    tested_stream *s = (tested_stream *)context;
    launch_many(s, count);
    fence_stream(s, s->handle);
}

int main(int argc, char **argv)
{
    (void)argc;
    const char *device = find_option(argv, "--kokkos-device-id=");
    const char *plant = find_option(argv, "--plant=");
    const char *launches = find_option(argv, "--time=");
    dc_rule defect = NO_DEFECT;
    if (plant && dc_rule_find(plant, &defect) != DC_OK) {
        fputs("--plant takes the id of a rule\n", stderr);
        return 2;
    }
    int count = tell_runtime();
    if (find_option(argv, "--query"))
        return 0;
    if (count == 0)
        return 3;

    /* Kokkos starts its backend before it loads a tool. */
    int first = device ? atoi(device) : 0;
    MUST(SetDevice, first);
    MUST(Free, NULL);
    callbacks_start(defect);
    if (launches && atol(launches) > 0) {
        tested_stream timed = open_stream(first, PLAIN, DC_DEFAULT_INSTANCE);
        tell_launch_time(launch_and_fence, &timed, atol(launches));
        close_stream(&timed);
    } else {
        visit_devices(first, device ? first : count - 1, count, defect);
    }
    callbacks_stop();
    return 0;
}
