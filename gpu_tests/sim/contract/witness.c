/* What the shipped witness reports of each kind of work. */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#include "gpu_tests/sim/contract/contract.h"
#include "ref/devid.h"
#include "src/inprocess/runtime/cuda/cuda_driver.h"
#include "src/inprocess/runtime/loaded.h"
#include "src/inprocess/runtime/memory/graphs.h"
#include "src/inprocess/runtime/witnesses.h"

/* One kernel, as PTX for a real driver and as C for the stand-in: it adds 1 to a cell. */
static const char ptx[] = ".version 7.0\n.target sm_50\n.address_size 64\n"
                          ".visible .entry count(.param .u64 cell) {\n"
                          "  .reg .u64 %at;\n"
                          "  ld.param.u64 %at, [cell];\n"
                          "  red.add.u32 [%at], 1;\n"
                          "  ret;\n"
                          "}\n";
const size_t count_argument_sizes[] = {sizeof(unsigned *), 0};
void count_on_host(void **arguments);
void count_on_host(void **arguments)
{
    ++**(unsigned **)arguments[0];
}

/* The same call as a program built with per-thread default streams makes it. */
#define PER_THREAD(name) ((__typeof__(name) *)driver_call(#name "_ptsz"))
#define ONE_THREAD 1, 1, 1, 1, 1, 1, 0

static _Thread_local dc_work last;
static _Thread_local int reports;

static void sink(const dc_work *work)
{
    last = *work;
    reports++;
}

#define CUDA dc_runtime_of_type(DC_TYPE_CUDA)

static dc_witness_state start_witness(void)
{
    static const dc_witness_listener listener = {.work = sink};
    dc_witnesses_listen(&listener);
    dc_witnesses_start(DC_WATCH_ALL);
    return dc_witnesses_state(CUDA);
}

#define SEEN(call, wanted_kind, wanted_ordinal, wanted_stream)                                     \
    do {                                                                                           \
        reports = 0;                                                                               \
        if (OK(call) && EXPECT(reports, 1)) {                                                      \
            EXPECT(last.kind, wanted_kind);                                                        \
            EXPECT(last.type, DC_TYPE_CUDA);                                                       \
            EXPECT(last.ordinal, wanted_ordinal);                                                  \
            EXPECT(last.stream, wanted_stream);                                                    \
        }                                                                                          \
    } while (0)
#define UNSEEN(call, result) (reports = 0, EXPECT(call, result), EXPECT(reports, 0))

typedef struct {
    int device;
    CUfunction kernel;
    unsigned *cell;
    void *arguments[1];
} bench;

/* Each stream is asked about once, so every id must be new. */
static uint64_t fresh_id(cudaStream_t stream)
{
    static uint64_t ids[2048];
    static size_t count;
    reports = 0;
    OK(cudaStreamSynchronize(stream));
    EXPECT(reports, 1);
    bool is_new = last.stream != 0;
    for (size_t i = 0; i < count; i++)
        is_new &= ids[i] != last.stream;
    EXPECT(is_new, true);
    if (count < sizeof ids / sizeof *ids)
        ids[count++] = last.stream;
    return last.stream;
}

static unsigned read_cell(const bench *on)
{
    unsigned value = 0;
    SEEN(cudaDeviceSynchronize(), DC_WORK_DEVICE_WAIT, on->device, 0);
    reports = 0;
    OK(cudaMemcpy(&value, on->cell, sizeof value, cudaMemcpyDeviceToHost));
    EXPECT(reports == 1 && last.kind == DC_WORK_COPY && last.on_default_stream, true);
    return value;
}

static void check_work(bench *on, cudaStream_t s, uint64_t id)
{
    int device = on->device;
    CUdeviceptr cell = (CUdeviceptr)on->cell;
    CUlaunchConfig config = {ONE_THREAD, s, NULL, 0};
    SEEN(DRIVER(cuMemsetD2D16Async)(cell, 4, 9, 2, 1, s), DC_WORK_MEMSET, device, id);
    SEEN(DRIVER(cuMemsetD32Async)(cell, 7, 1, s), DC_WORK_MEMSET, device, id);
    SEEN(cudaMemsetAsync(on->cell, 0, 4, s), DC_WORK_MEMSET, device, id);
    SEEN(DRIVER(cuLaunchKernel)(on->kernel, ONE_THREAD, s, on->arguments, NULL), DC_WORK_LAUNCH,
         device, id);
    SEEN(DRIVER(cuLaunchCooperativeKernel)(on->kernel, ONE_THREAD, s, on->arguments),
         DC_WORK_LAUNCH, device, id);
    SEEN(DRIVER(cuLaunchKernelEx)(&config, on->kernel, on->arguments, NULL), DC_WORK_LAUNCH, device,
         id);
    UNSEEN(DRIVER(cuLaunchKernel)(on->kernel, 0, 1, 1, 1, 1, 1, 0, s, on->arguments, NULL),
           CUDA_ERROR_INVALID_VALUE);
    SEEN(cudaStreamSynchronize(s), DC_WORK_STREAM_WAIT, device, id);
    EXPECT(read_cell(on), 3);
}

static void check_graph(bench *on, cudaStream_t s, uint64_t id)
{
    cudaGraph_t graph = NULL;
    cudaGraphExec_t executable = NULL;
    unsigned before = read_cell(on);
    OK(cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal));
    UNSEEN(cudaMemsetAsync(on->cell + 1, 0, 4, s), cudaSuccess);
    UNSEEN(DRIVER(cuLaunchKernel)(on->kernel, ONE_THREAD, s, on->arguments, NULL), CUDA_SUCCESS);
    OK(cudaStreamEndCapture(s, &graph));
    EXPECT(read_cell(on), before);
    OK(cudaGraphInstantiateWithFlags(&executable, graph, 0));
    for (int i = 0; i < 2; i++)
        SEEN(cudaGraphLaunch(executable, s), DC_WORK_LAUNCH, on->device, id);
    EXPECT(read_cell(on), before + 2);
    OK(cudaGraphExecDestroy(executable) | cudaGraphDestroy(graph));
}

static void *check_own_stream(void *argument)
{
    bench *on = argument;
    OK(cudaSetDevice(on->device));
    uint64_t id = fresh_id(cudaStreamPerThread);
    CUlaunchConfig config = {ONE_THREAD, NULL, NULL, 0};
    check_work(on, cudaStreamPerThread, id);
    SEEN(PER_THREAD(cuMemsetD8Async)((CUdeviceptr)on->cell, 0, 4, NULL), DC_WORK_MEMSET, on->device,
         id);
    SEEN(PER_THREAD(cuLaunchKernel)(on->kernel, ONE_THREAD, NULL, on->arguments, NULL),
         DC_WORK_LAUNCH, on->device, id);
    SEEN(PER_THREAD(cuLaunchKernelEx)(&config, on->kernel, on->arguments, NULL), DC_WORK_LAUNCH,
         on->device, id);
    SEEN(PER_THREAD(cuStreamSynchronize)(NULL), DC_WORK_STREAM_WAIT, on->device, id);
    EXPECT(read_cell(on), 2);
    return NULL;
}

static void check_created_stream(bench *on, int other_device)
{
    cudaStream_t stream;
    OK(cudaStreamCreate(&stream));
    uint64_t id = fresh_id(stream);
    check_work(on, stream, id);
    check_graph(on, stream, id);
    OK(cudaSetDevice(other_device));
    SEEN(cudaStreamSynchronize(stream), DC_WORK_STREAM_WAIT, on->device, id);
    SEEN(cudaStreamDestroy(stream), DC_WORK_STREAM_GONE, on->device, id);
    OK(cudaSetDevice(on->device));
}

/* The launch is only captured, since the kernel could not reach the cell. */
static void check_foreign_cell(bench *on, int other_device)
{
    cudaStream_t stream;
    cudaGraph_t graph = NULL;
    unsigned *cell = NULL;
    void *arguments[] = {&cell};
    dc_graph_argument noted = {0};
    OK(cudaSetDevice(other_device) | cudaMalloc((void **)&cell, 8) | cudaSetDevice(on->device));
    OK(cudaStreamCreate(&stream));
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    UNSEEN(DRIVER(cuLaunchKernel)(on->kernel, ONE_THREAD, stream, arguments, NULL), CUDA_SUCCESS);
    OK(cudaStreamEndCapture(stream, &graph));
    if (EXPECT(dc_graphs_argument(graph, 0, &noted), other_device != on->device))
        EXPECT(noted.address, other_device != on->device ? (uintptr_t)cell : 0);
    OK(cudaGraphDestroy(graph) | cudaStreamDestroy(stream) | cudaFree(cell));
}

static void check_device(int device, int other_device)
{
    bench on = {.device = device, .arguments = {&on.cell}};
    CUmodule module;
    uint32_t current = UINT32_MAX;
    OK(cudaSetDevice(device));
    SEEN(cudaMalloc((void **)&on.cell, 8), DC_WORK_ALLOCATE, device, 0);
    if (!OK(DRIVER(cuModuleLoadData)(&module, ptx)) ||
        !OK(DRIVER(cuModuleGetFunction)(&on.kernel, module, "count")))
        return;
    EXPECT(dc_witnesses_current(CUDA, &current), true);
    EXPECT(current, device);

    uint64_t legacy = fresh_id(NULL);
    check_work(&on, NULL, legacy);
    check_work(&on, cudaStreamLegacy, legacy);
    SEEN(cudaMemset(on.cell, 0, 4), DC_WORK_MEMSET, device, legacy);
    SEEN(DRIVER(cuCtxSynchronize)(), DC_WORK_DEVICE_WAIT, device, 0);
    check_foreign_cell(&on, other_device);
    for (int i = 0; i < 2; i++) /* the second may get the first one's handle */
        check_created_stream(&on, other_device);
    check_own_stream(&on);
    on_another_thread(check_own_stream, &on);
    OK(DRIVER(cuModuleUnload)(module));
    SEEN(cudaFree(on.cell), DC_WORK_FREE, device, 0);
}

/* Streams of a second context on one GPU, and of a primary context after a reset. */
static void check_other_contexts(void)
{
    dc_cuda_driver driver;
    CUcontext context;
    OK(cudaSetDevice(0));
    EXPECT(dc_cuda_driver_bind(dc_cuda_driver_library(false), NULL, &driver), true);
    OK(driver.cuCtxCreate_v2(&context, 0, 0));
    fresh_id(NULL);
    OK(driver.cuCtxDestroy(context));
    OK(cudaStreamSynchronize(NULL));
    OK(cudaDeviceReset());
    fresh_id(NULL);
}

static void ignore(void)
{
}

static void check_taken_slot(void)
{
    void *cupti = dc_loaded_open("libcupti"), *subscriber = NULL;
    int (*subscribe)(void **, void (*)(void), void *) = dlsym(cupti, "cuptiSubscribe");
    int (*unsubscribe)(void *) = dlsym(cupti, "cuptiUnsubscribe");
    OK(subscribe(&subscriber, ignore, NULL));
    dc_witness_state witness = start_witness();
    EXPECT(witness.watching, DC_WATCH_NOTHING);
    if (!EXPECT(strstr(witness.why_not, "another profiler") != NULL, true))
        printf("  %s\n", witness.why_not);
    OK(unsubscribe(subscriber));
    EXPECT(start_witness().watching, DC_WATCH_ALL);
    SEEN(cudaDeviceSynchronize(), DC_WORK_DEVICE_WAIT, 0, 0);
    dc_witnesses_start(DC_WATCH_NOTHING);
}

void check_witness(int count)
{
    dc_witness_state witness = start_witness();
    if (!EXPECT(witness.watching, DC_WATCH_ALL)) {
        printf("  %s\n", witness.why_not);
        return;
    }
    for (int device = 0; device < count; device++)
        check_device(device, (device + 1) % count);
    check_other_contexts();
    EXPECT(dc_witnesses_state(CUDA).missed, 0);
    dc_witnesses_start(DC_WATCH_NOTHING);
    UNSEEN(cudaDeviceSynchronize(), cudaSuccess);
    check_taken_slot();
}
