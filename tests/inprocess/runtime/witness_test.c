/* What the witnesses of CUDA and HIP must both do. It is built once for each. */
#include <dlfcn.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/inprocess/runtime/reports.h"

static dc_gpus gpus;

TestSuite(witness, .init = eight_gpus, .timeout = 60);

Test(witness, places_work_by_its_stream_and_not_by_the_current_device)
{
    gpu_stream stream;
    void *memory;
    dim3 one = {1, 1, 1};
    start_on(5);
    MUST(GPU(StreamCreate)(&stream));
    MUST(GPU(Malloc)(&memory, 4));
    SEEN(DC_WORK_ALLOCATE, 5);
    MUST(GPU(SetDevice)(2));
    MUST(gpu_launch_nothing(stream));
    uint64_t id = SEEN(DC_WORK_LAUNCH, 5);
    cr_assert_neq(id, 0);
    MUST(GPU(LaunchCooperativeKernel)("nothing", one, one, NULL, 0, stream));
    cr_assert_eq(SEEN(DC_WORK_LAUNCH, 5), id);
    MUST(GPU(MemsetAsync)(memory, 0, 4, stream));
    cr_assert_eq(SEEN(DC_WORK_MEMSET, 5), id);
    MUST(GPU(MemcpyAsync)(memory, "abc", 4, GPU(MemcpyDefault), stream));
    cr_assert(SEEN(DC_WORK_COPY, 5) == id && !last.on_default_stream);
    MUST(GPU(Memcpy)(memory, "abc", 4, GPU(MemcpyHostToDevice)));
    cr_assert(SEEN(DC_WORK_COPY, 2) != id && last.on_default_stream);
    MUST(GPU(StreamSynchronize)(stream));
    cr_assert_eq(SEEN(DC_WORK_STREAM_WAIT, 5), id);
    MUST(GPU(DeviceSynchronize)());
    cr_assert_eq(SEEN(DC_WORK_DEVICE_WAIT, 2), 0);
    MUST(GPU(StreamDestroy)(stream));
    cr_assert_eq(SEEN(DC_WORK_STREAM_GONE, 5), id);
    cr_assert_eq(STATE.missed, 0);
}

Test(witness, follows_a_handle_that_is_reused_on_another_device)
{
    gpu_stream first, second;
    start_on(1);
    MUST(GPU(StreamCreate)(&first));
    MUST(gpu_launch_nothing(first));
    MUST(GPU(StreamDestroy)(first));
    MUST(GPU(SetDevice)(6));
    MUST(GPU(StreamCreate)(&second));
    MUST(GPU(SetDevice)(1));
    cr_assert_eq(first, second);
    reports = 0;
    MUST(gpu_launch_nothing(second));
    SEEN(DC_WORK_LAUNCH, 6);
}

static gpu_stream made_meanwhile;

static void *make_stream(void *unused)
{
    (void)GPU(StreamCreate)(&made_meanwhile);
    return unused;
}

static void let_another_thread_make_a_stream(const dc_work *work)
{
    pthread_t thread;
    if (work->kind == DC_WORK_STREAM_GONE && !pthread_create(&thread, NULL, make_stream, NULL))
        pthread_join(thread, NULL);
}

Test(witness, reports_the_end_of_a_stream_before_its_handle_can_be_reused)
{
    static const dc_witness_listener listener = {.work = let_another_thread_make_a_stream};
    gpu_stream stream;
    start_on(1);
    dc_witnesses_listen(&listener);
    MUST(GPU(StreamCreate)(&stream) || GPU(StreamDestroy)(stream));
    cr_assert(made_meanwhile && made_meanwhile != stream);
}

Test(witness, places_a_stream_that_is_older_than_itself)
{
    gpu_stream stream;
    MUST(GPU(SetDevice)(6) || GPU(StreamCreate)(&stream));
    start_on(1);
    MUST(GPU(StreamSynchronize)(stream));
    SEEN(DC_WORK_STREAM_WAIT, 6);
}

Test(witness, samples_work_only_while_resumed_and_memory_always)
{
    void *memory;
    MUST(GPU(SetDevice)(3));
    start_watching(DC_WATCH_SAMPLES);
    MUST(gpu_launch_nothing(NULL)); /* the first is always seen */
    SEEN(DC_WORK_LAUNCH, 3);
    for (int round = 0; round < 3; round++) {
        MUST(gpu_launch_nothing(NULL) || gpu_launch_nothing(NULL) || GPU(DeviceSynchronize)());
        MUST(GPU(Malloc)(&memory, 4));
        SEEN(DC_WORK_ALLOCATE, 3);
        dc_witnesses_resume();
        dc_witnesses_resume();
        dc_witnesses_pause();
        MUST(gpu_launch_nothing(NULL));
        SEEN(DC_WORK_LAUNCH, 3);
        MUST(GPU(DeviceSynchronize)());
        SEEN(DC_WORK_DEVICE_WAIT, 3);
        dc_witnesses_pause();
    }
    MUST(gpu_launch_nothing(NULL));
    start_watching(DC_WATCH_ALL);
    MUST(gpu_launch_nothing(NULL));
    SEEN(DC_WORK_LAUNCH, 3);
}

static void list_and_keep(const dc_work *work)
{
    dc_gpus_of(RUNTIME, DC_GPUS_IF_LOADED, &gpus);
    keep_report(work);
}

Test(witness, watches_for_placement_until_the_first_launch)
{
    static const dc_witness_listener listener = {.work = list_and_keep};
    void *memory;
    MUST(GPU(SetDevice)(3));
    dc_witnesses_listen(&listener);
    dc_witnesses_start(DC_WATCH_PLACEMENT);
    MUST(GPU(Malloc)(&memory, 4) || GPU(DeviceSynchronize)() || GPU(Memset)(memory, 0, 4));
    SEEN(DC_WORK_MEMSET, 3);
    cr_assert_eq(gpus.count, 8, "%s", gpus.why_none);
    MUST(gpu_launch_nothing(NULL) || gpu_launch_nothing(NULL));
    SEEN(DC_WORK_LAUNCH, 3);
    start_watching(DC_WATCH_ALL);
    MUST(gpu_launch_nothing(NULL));
    SEEN(DC_WORK_LAUNCH, 3);
}

Test(witness, watches_for_placement_again_on_each_device_that_is_chosen)
{
    MUST(GPU(SetDevice)(0));
    start_watching(DC_WATCH_PLACEMENT);
    MUST(gpu_launch_nothing(NULL));
    SEEN(DC_WORK_LAUNCH, 0);
    MUST(GPU(SetDevice)(4) || gpu_launch_nothing(NULL) || gpu_launch_nothing(NULL));
    SEEN(DC_WORK_LAUNCH, 4);
    MUST(GPU(SetDevice)(0) || gpu_launch_nothing(NULL));
    cr_assert_eq(reports, 0);

    MUST(GPU(SetDevice)(7) || GPU(SetDevice)(0)); /* which is never used */
    for (int i = 0; i < 1000; i++)
        MUST(gpu_launch_nothing(NULL));
    cr_assert_lt(reports, 100);
}

static bool has_worked_for_constructor;

void *work_for_constructor(void *unused);
void *work_for_constructor(void *unused)
{
    has_worked_for_constructor =
        !GPU(SetDevice)(4) && !gpu_launch_nothing(NULL) && !GPU(DeviceSynchronize)();
    return unused;
}

/* The loader's lock is held throughout, by a thread that waits for the one doing the work. */
static void expect_constructor_ends(dc_watch how_much)
{
    MUST(GPU(SetDevice)(0));
    start_watching(how_much);
    MUST(gpu_launch_nothing(NULL) || GPU(DeviceSynchronize)());
    cr_assert(dlopen("tests/inprocess/runtime/libjoining.so", RTLD_NOW), "%s", dlerror());
    cr_assert(has_worked_for_constructor);
}

Test(witness, lets_a_constructor_wait_for_a_thread_that_uses_the_gpu)
{
    expect_constructor_ends(DC_WATCH_ALL);
}

Test(witness, also_while_it_watches_for_placement)
{
    expect_constructor_ends(DC_WATCH_PLACEMENT);
}

Test(witness, sees_a_launch_on_the_wrong_device)
{
    gpu_stream stream;
    uint32_t current;
    setenv("DEVCHECK_SIM_FAULT", "wrong-device", 1);
    start_on(7);
    MUST(GPU(StreamCreate)(&stream));
    MUST(gpu_launch_nothing(stream));
    SEEN(DC_WORK_LAUNCH, 0);
    cr_assert(dc_witnesses_current(RUNTIME, &current) && current == 7);
}

Test(witness, reports_a_graph_when_it_runs_and_not_while_it_is_captured)
{
    gpu_stream captured, other;
    GPU(Graph_t) graph;
    GPU(GraphExec_t) executable;
    start_on(3);
    MUST(GPU(StreamCreate)(&captured) || GPU(StreamCreate)(&other));
    MUST(GPU(StreamBeginCapture)(captured, GPU(StreamCaptureModeRelaxed)));
    MUST(gpu_launch_nothing(captured));
    cr_assert_eq(reports, 0);
    MUST(gpu_launch_nothing(other));
    uint64_t id = SEEN(DC_WORK_LAUNCH, 3);
    MUST(GPU(StreamEndCapture)(captured, &graph));
    MUST(GPU(GraphInstantiateWithFlags)(&executable, graph, 0));
    MUST(GPU(GraphLaunch)(executable, captured));
    cr_assert_neq(SEEN(DC_WORK_LAUNCH, 3), id);
    MUST(GPU(GraphExecDestroy)(executable) || GPU(GraphDestroy)(graph));
}

Test(witness, passes_over_calls_that_fail_and_keeps_their_error)
{
    start_on(1);
    setenv("DEVCHECK_SIM_FAULT", "fail:launch", 1);
    cr_assert_eq(gpu_launch_nothing(NULL), GPU(ErrorUnknown));
    cr_assert_eq(GPU(GetLastError)(), GPU(ErrorUnknown));
    cr_assert_neq(GPU(StreamDestroy)((gpu_stream)&gpus), GPU(Success));
    cr_assert(reports == 0 && STATE.missed == 0);
}

Test(witness, counts_what_it_cannot_place)
{
    gpu_stream stream;
    MUST(GPU(SetDevice)(1) || GPU(StreamCreate)(&stream));
    start_on(1);
    setenv("DEVCHECK_SIM_FAULT", "fail:cuStreamGetCtx,fail:hipGetStreamDeviceId", 1);
    MUST(gpu_launch_nothing(stream));
    cr_assert(reports == 0 && STATE.missed == 1);
}

Test(witness, is_silent_once_stopped_and_starts_again)
{
    uint32_t current;
    start_on(4);
    dc_witnesses_stop();
    MUST(gpu_launch_nothing(NULL));
    cr_assert(reports == 0 && !dc_witnesses_current(RUNTIME, &current));
    start_on(4);
    MUST(gpu_launch_nothing(NULL));
    SEEN(DC_WORK_LAUNCH, 4);
}

Test(witness, may_be_stopped_in_a_forked_child)
{
    int status = -1;
    start_on(4);
    pid_t child = fork();
    if (child == 0) {
        dc_witnesses_stop();
        _exit(gpu_launch_nothing(NULL) || reports);
    }
    cr_assert(waitpid(child, &status, 0) == child && status == 0);
}

typedef struct {
    int device, wrong;
    uint64_t legacy, own;
    pthread_barrier_t *all_alive;
} worker;

static uint64_t launch_on(worker *self, gpu_stream stream)
{
    reports = 0;
    self->wrong += gpu_launch_nothing(stream) || reports != 1 || (int)last.ordinal != self->device;
    return last.stream;
}

static void *work(void *argument)
{
    worker *self = argument;
    self->wrong += GPU(SetDevice)(self->device) != 0;
    self->legacy = launch_on(self, NULL);
    self->own = launch_on(self, GPU(StreamPerThread));
    for (int i = 0; i < 300; i++) {
        gpu_stream stream;
        self->wrong += GPU(StreamCreate)(&stream) != 0;
        uint64_t id = launch_on(self, stream);
        self->wrong += GPU(StreamSynchronize)(stream) || GPU(StreamDestroy)(stream);
        self->wrong += last.stream != id || launch_on(self, NULL) != self->legacy;
    }
    pthread_barrier_wait(self->all_alive);
    return NULL;
}

Test(witness, keeps_threads_and_their_default_streams_apart)
{
    enum {
        THREADS = 6
    };
    pthread_t threads[THREADS];
    worker workers[THREADS];
    pthread_barrier_t all_alive;
    pthread_barrier_init(&all_alive, NULL, THREADS);
    start_on(0);
    for (int i = 0; i < THREADS; i++) {
        workers[i] = (worker){.device = i / 2, .all_alive = &all_alive};
        MUST(pthread_create(&threads[i], NULL, work, &workers[i]));
    }
    for (int i = 0; i < THREADS; i++) {
        MUST(pthread_join(threads[i], NULL));
        cr_assert_eq(workers[i].wrong, 0);
        for (int j = 0; j < i; j++) {
            cr_assert_eq(workers[i].legacy == workers[j].legacy, i / 2 == j / 2);
            cr_assert(workers[i].own != workers[j].own && workers[i].own != workers[j].legacy);
        }
    }
}

Test(restart, a_stream_that_was_replaced_while_nobody_watched_is_placed_anew, .init = eight_gpus)
{
    gpu_stream stream;
    start_on(2);
    MUST(GPU(StreamCreate)(&stream) || gpu_launch_nothing(stream));
    start_watching(DC_WATCH_NOTHING);
    MUST(GPU(StreamDestroy)(stream) || GPU(SetDevice)(5) || GPU(StreamCreate)(&stream));
    start_on(5);
    reports = 0;
    MUST(gpu_launch_nothing(stream));
    SEEN(DC_WORK_LAUNCH, 5);
}
