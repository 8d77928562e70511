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
    LANES_PER_DEVICE
};

#define LAUNCHES_PER_LANE 3

static const char *const stream_names[LANES_PER_DEVICE] = {
    "default stream", "plain launch", "cooperative launch", "graph launch", "second thread"};

typedef struct {
    int kind, ordinal;
    lane_label label;
    dc_devid id;
    gpu_stream stream;
    GPU(GraphExec_t) graph;
    uint32_t *cell;
} lane;

static const dim3 one = {1, 1, 1};

static void launch_kernel(lane *l)
{
    uint32_t amount = l->id.instance;
    void *arguments[] = {&l->cell, &amount};
    if (l->kind == COOPERATIVE)
        MUST(LaunchCooperativeKernel, add_kernel(), one, one, arguments, 0, l->stream);
    else
        MUST(LaunchKernel, add_kernel(), one, one, arguments, 0, l->stream);
}

static void capture_graph(lane *l)
{
    GPU(Graph_t) graph;
    MUST(StreamBeginCapture, l->stream, GPU(StreamCaptureModeThreadLocal));
    launch_kernel(l);
    MUST(StreamEndCapture, l->stream, &graph);
    MUST(GraphInstantiateWithFlags, &l->graph, graph, 0);
    MUST(GraphDestroy, graph);
}

static lane open_lane(int ordinal, int kind, uint32_t instance)
{
    lane l = {.kind = kind,
              .ordinal = ordinal,
              .label = label_lane(ordinal, stream_names[kind]),
              .id = {GPU_TYPE, (uint32_t)ordinal, instance}};
    MUST(SetDevice, ordinal);
    MUST(Malloc, (void **)&l.cell, sizeof *l.cell);
    if (kind != DEFAULT_STREAM)
        MUST(StreamCreate, &l.stream);
    if (kind == GRAPH)
        capture_graph(&l);
    return l;
}

static void close_lane(lane *l)
{
    MUST(SetDevice, l->ordinal);
    if (l->kind == GRAPH)
        MUST(GraphExecDestroy, l->graph);
    if (l->kind != DEFAULT_STREAM)
        MUST(StreamDestroy, l->stream);
    MUST(Free, l->cell);
}

static void launch_many(lane *l, long count)
{
    for (long i = 0; i < count; i++) {
        uint64_t handle = begin_kernel(l->label.text, l->id);
        if (l->kind == GRAPH)
            MUST(GraphLaunch, l->graph, l->stream);
        else
            launch_kernel(l);
        end_kernel(handle);
    }
}

/* A View's initialisation, an empty range, and real kernels. */
static void fill_lane(lane *l)
{
    MUST(SetDevice, l->ordinal);
    uint64_t handle = begin_kernel(l->label.text, l->id);
    MUST(MemsetAsync, l->cell, 0, sizeof *l->cell, l->stream);
    end_kernel(handle);
    end_kernel(begin_kernel(l->label.text, l->id));
    launch_many(l, LAUNCHES_PER_LANE);
}

static void fence_lane(const lane *l, gpu_stream stream)
{
    uint64_t handle = begin_fence(l->label.text, l->id);
    MUST(StreamSynchronize, stream);
    end_fence(handle);
}

static void *fill_in_thread(void *l)
{
    fill_lane((lane *)l);
    return NULL;
}

static void fill_device(lane lanes[LANES_PER_DEVICE])
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, fill_in_thread, &lanes[SECOND_THREAD]) != 0) {
        fputs("cannot start a second thread\n", stderr);
        exit(EXIT_FAILURE);
    }
    for (int kind = 0; kind < SECOND_THREAD; kind++)
        fill_lane(&lanes[kind]);
    pthread_join(thread, NULL);
}

/* A created stream is fenced while `home` is current, so its device is known from it alone. */
static void fence_device(const lane lanes[LANES_PER_DEVICE], int home, dc_rule defect)
{
    for (int kind = 0; kind < LANES_PER_DEVICE; kind++) {
        bool strays = defect == DC_RULE_STREAM_MISMATCH && kind == PLAIN;
        MUST(SetDevice, kind == DEFAULT_STREAM ? lanes[kind].ordinal : home);
        fence_lane(&lanes[kind], lanes[strays ? GRAPH : kind].stream);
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

static void visit_devices(int first, int last, dc_rule defect)
{
    int count = (last - first + 1) * LANES_PER_DEVICE;
    lane *lanes = (lane *)calloc((size_t)count, sizeof *lanes);
    if (!lanes)
        abort();
    for (int i = 0; i < count; i++)
        lanes[i] = open_lane(first + i / LANES_PER_DEVICE, i % LANES_PER_DEVICE, (uint32_t)i + 1);
    for (int i = 0; i < count; i += LANES_PER_DEVICE)
        fill_device(&lanes[i]);
    for (int i = 0; i < count; i += LANES_PER_DEVICE)
        fence_device(&lanes[i], first, defect);
    fence_globally(first, last);
    for (lane *l = lanes; l < lanes + count; l++) {
        tell_lane(l->label.text, l->ordinal, l->cell, LAUNCHES_PER_LANE * l->id.instance);
        close_lane(l);
    }
    free(lanes);
}

static void launch_and_fence(long count, void *context)
{
    lane *l = (lane *)context;
    launch_many(l, count);
    fence_lane(l, l->stream);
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
        lane timed = open_lane(first, PLAIN, DC_DEFAULT_INSTANCE);
        tell_launch_time(launch_and_fence, &timed, atol(launches));
        close_lane(&timed);
    } else {
        visit_devices(first, device ? first : count - 1, defect);
    }
    callbacks_stop();
    return 0;
}
