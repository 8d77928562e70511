/* What the witness reports of memory and of kernels' arguments, once for CUDA and once for HIP,
 * with kernels that nvcc and hipcc built. */
#include <dlfcn.h>
#include <string.h>

#include "src/inprocess/runtime/memory/layouts.h"
#include "tests/inprocess/runtime/kernels.h"
#include "tests/inprocess/runtime/reports.h"

#ifdef SIM_HIP
#define allocate_pinned(base, size) hipHostMalloc(base, size, 0)
#define free_pinned hipHostFree
typedef hipKernelNodeParams node_parameters;
#else
#include <cuda.h>
#define allocate_pinned cudaMallocHost
#define free_pinned cudaFreeHost
typedef struct cudaKernelNodeParams node_parameters;
#endif

enum {
    HERE = 2,
    THERE = 5,
    SIZE = 4096
};

static const dim3 one = {1, 1, 1};
static gpu_stream stream;
static double *own, *foreign;
static functor given;

static double *allocate_on(int device)
{
    void *memory;
    MUST(GPU(SetDevice)(device) || GPU(Malloc)(&memory, SIZE) || GPU(SetDevice)(HERE));
    return memory;
}

static void two_devices(void)
{
    eight_gpus();
    start_on(HERE);
    own = allocate_on(HERE);
    foreign = allocate_on(THERE);
    MUST(GPU(StreamCreate)(&stream));
    reports = 0;
}

/* How many arguments were reported since the last look. */
static int found(void)
{
    int count = reports_of[DC_WORK_ARGUMENT];
    reports_of[DC_WORK_ARGUMENT] = 0;
    cr_assert(STATE.unread == 0 && STATE.missed == 0);
    return count;
}

static void **values_with(double *in_functor, double *plain)
{
    static char flag;
    static int number;
    static double *pointer;
    static void *values[] = {&flag, &given, &number, &pointer};
    given.data = in_functor;
    pointer = plain;
    return values;
}

static int launch(double *in_functor, double *plain)
{
    MUST(GPU(LaunchKernel)(kernels()->by_value, one, one, values_with(in_functor, plain), 0,
                           stream));
    return found();
}

TestSuite(memory, .init = two_devices, .timeout = 60);

Test(memory, each_kind_is_reported_with_its_owner_when_allocated_and_freed)
{
    void *base;
    MUST(GPU(MallocManaged)(&base, 24, GPU(MemAttachGlobal)));
    cr_assert(!SEEN(DC_WORK_ALLOCATE, HERE) && last.memory == DC_MEMORY_MANAGED && last.size == 24);
    MUST(allocate_pinned(&base, 32));
    cr_assert(!SEEN(DC_WORK_ALLOCATE, HERE) && last.address == (uintptr_t)base);
    MUST(free_pinned(base));
    cr_assert(!SEEN(DC_WORK_FREE, HERE) && last.memory == DC_MEMORY_PINNED && last.size == 32);
    MUST(GPU(SetDevice)(0) || GPU(MallocAsync)(&base, 40, stream));
    uint64_t id = SEEN(DC_WORK_ALLOCATE, HERE);
    MUST(GPU(FreeAsync)(base, stream));
    cr_assert(id && SEEN(DC_WORK_FREE, HERE) == id && last.memory == DC_MEMORY_DEVICE);
    MUST(GPU(Free)(foreign) || GPU(Free)(NULL));
    cr_assert(!SEEN(DC_WORK_FREE, THERE) && last.size == SIZE);
}

Test(memory, an_argument_is_found_in_any_parameter_and_anywhere_in_its_allocation)
{
    cr_assert_eq(launch(own, own + 1), 0);
    cr_assert_eq(launch(foreign, own), 1);
    cr_assert_eq(launch(own, foreign + SIZE / sizeof *foreign - 1), 1);
    cr_assert(last.ordinal == HERE && last.peer == THERE && last.base == (uintptr_t)foreign &&
              last.address == last.base + SIZE - sizeof *foreign && last.size == SIZE);
    cr_assert_eq(launch(own, foreign + SIZE / sizeof *foreign), 0);
}

Test(memory, a_kernel_on_a_device_with_no_memory_is_read_too)
{
    MUST(GPU(Free)(own));
    cr_assert_eq(launch(foreign, NULL), 1);
}

Test(memory, managed_pinned_and_freed_memory_is_not_foreign)
{
    void *managed, *pinned;
    allocate_on(THERE);
    MUST(GPU(SetDevice)(THERE) || GPU(MallocManaged)(&managed, 8, GPU(MemAttachGlobal)) ||
         allocate_pinned(&pinned, 8) || GPU(SetDevice)(HERE));
    cr_assert_eq(launch(managed, pinned), 0);
    MUST(GPU(Free)(foreign));
    cr_assert_eq(launch(foreign, NULL), 0);
}

Test(memory, memory_of_a_device_that_was_reset_is_gone)
{
    allocate_on(7);
    MUST(GPU(SetDevice)(THERE) || GPU(DeviceReset)() || GPU(SetDevice)(HERE));
    cr_assert_eq(launch(foreign, NULL), 0);
}

Test(memory, a_flag_written_over_an_old_pointer_is_no_argument)
{
    cr_assert_eq(launch((double *)(((uintptr_t)foreign + 512) / 256 * 256 + 1), NULL), 0);
    cr_assert_eq(launch((double *)(((uintptr_t)foreign + 512) / 256 * 256 + 0xC3), NULL), 0);
}

Test(memory, with_memory_on_one_device_no_kernel_is_looked_at)
{
    setenv("DEVCHECK_SIM_FAULT", "fail:cuFuncGetParamInfo,fail:cuKernelGetParamInfo", 1);
    MUST(GPU(Free)(foreign) || gpu_launch_nothing(stream));
    cr_assert_eq(STATE.unread, 0);
    allocate_on(THERE);
    MUST(gpu_launch_nothing(stream));
    cr_assert_eq(STATE.unread, 1, "a kernel whose parameters are unknown must be counted");
}

Test(memory, a_functor_is_read_on_its_way_to_constant_memory)
{
    for (int is_foreign = 1; is_foreign >= 0; is_foreign--) {
        given.data = is_foreign ? foreign : own;
        MUST(GPU(MemcpyToSymbolAsync)(kernels()->constant_functor, &given, sizeof given, 0,
                                      GPU(MemcpyHostToDevice), stream));
        MUST(GPU(LaunchKernel)(kernels()->by_constant_memory, one, one, NULL, 0, stream));
        cr_assert_eq(found(), is_foreign);
    }
}

static int launch_after_copy_to(double *destination, const void *kernel, double *argument)
{
    given.data = foreign;
    MUST(GPU(MemcpyAsync)(destination, &given, sizeof given, GPU(MemcpyDefault), stream));
    MUST(GPU(LaunchKernel)(kernel, one, one, (void *[]){&argument}, 0, stream));
    return found();
}

Test(memory, a_functor_is_read_on_its_way_to_global_memory_and_other_copies_are_not)
{
    cr_assert_eq(launch_after_copy_to(own, kernels()->by_global_memory, own), 1);
    cr_assert_eq(launch_after_copy_to(own, kernels()->by_global_memory, allocate_on(HERE)), 0);
    cr_assert_eq(launch_after_copy_to(own, kernels()->by_constant_memory, NULL), 0);
}

static void expect_found_at_each_launch(GPU(Graph_t) graph)
{
    GPU(GraphExec_t) executable;
    MUST(GPU(GraphInstantiateWithFlags)(&executable, graph, 0) || GPU(GraphDestroy)(graph));
    cr_assert_eq(found(), 0);
    MUST(GPU(GraphLaunch)(executable, stream) || GPU(GraphLaunch)(executable, stream));
    cr_assert(found() == 2 && last.ordinal == HERE && last.peer == THERE);
    MUST(GPU(Free)(foreign) || GPU(GraphLaunch)(executable, stream));
    cr_assert_eq(found(), 0);
}

Test(memory, a_graphs_node_is_reported_when_the_graph_is_launched)
{
    GPU(Graph_t) graph;
    GPU(GraphNode_t) node;
    node_parameters kernel = {.func = (void *)kernels()->by_value,
                              .gridDim = one,
                              .blockDim = one,
                              .kernelParams = values_with(foreign, own)};
    MUST(GPU(GraphCreate)(&graph, 0) || GPU(GraphAddKernelNode)(&node, graph, NULL, 0, &kernel));
    expect_found_at_each_launch(graph);
}

Test(memory, so_is_a_captured_launch)
{
    GPU(Graph_t) graph;
    MUST(GPU(StreamBeginCapture)(stream, GPU(StreamCaptureModeGlobal)));
    cr_assert_eq(launch(foreign, own), 0);
    MUST(GPU(StreamEndCapture)(stream, &graph));
    expect_found_at_each_launch(graph);
}

#ifndef SIM_HIP /* whose stand-in cannot change a node */
Test(memory, a_node_that_was_given_other_arguments_is_not_reported_for_its_old_ones)
{
    GPU(Graph_t) graph;
    GPU(GraphNode_t) node;
    GPU(GraphExec_t) executable;
    node_parameters kernel = {.func = (void *)kernels()->by_value,
                              .gridDim = one,
                              .blockDim = one,
                              .kernelParams = values_with(foreign, own)};
    MUST(GPU(GraphCreate)(&graph, 0) || GPU(GraphAddKernelNode)(&node, graph, NULL, 0, &kernel));
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    __typeof__(cuGraphKernelNodeGetParams) *get = dlsym(driver, "cuGraphKernelNodeGetParams_v2");
    __typeof__(cuGraphKernelNodeSetParams) *set = dlsym(driver, "cuGraphKernelNodeSetParams_v2");
    CUDA_KERNEL_NODE_PARAMS changed;
    MUST(get(node, &changed));
    changed.kernelParams = values_with(own, own);
    MUST(set(node, &changed));
    MUST(GPU(GraphInstantiateWithFlags)(&executable, graph, 0) ||
         GPU(GraphLaunch)(executable, stream));
    cr_assert(reports_of[DC_WORK_ARGUMENT] == 0 && STATE.unread > 0);
}
#endif

Test(memory, peer_access_is_reported_as_it_changes)
{
    MUST(GPU(DeviceEnablePeerAccess)(THERE, 0));
    cr_assert(!SEEN(DC_WORK_PEER_ON, HERE) && last.peer == THERE);
    MUST(GPU(DeviceDisablePeerAccess)(THERE));
    cr_assert(!SEEN(DC_WORK_PEER_OFF, HERE) && last.peer == THERE);
    cr_assert(launch(foreign, own) == 1 && reports_of[DC_WORK_PEER_ON] == 1);
}

Test(memory, peer_access_that_was_turned_on_unwatched_is_reported_before_the_argument)
{
    start_watching(DC_WATCH_NOTHING);
    MUST(GPU(DeviceEnablePeerAccess)(THERE, 0));
    start_on(HERE);
    cr_assert(launch(allocate_on(THERE), NULL) == 1 && reports_of[DC_WORK_PEER_ON] == 1);
}

Test(memory, so_is_peer_access_that_was_turned_on_between_two_starts)
{
    dc_witnesses_stop();
    MUST(GPU(DeviceEnablePeerAccess)(THERE, 0));
    start_on(HERE);
    cr_assert(launch(foreign, NULL) == 1 && reports_of[DC_WORK_PEER_ON] == 1);
}

static int times_asked;

static void number_the_answer(const void *kernel, dc_layout *out)
{
    (void)kernel;
    *out = (dc_layout){.is_known = true, .count = (uint16_t)times_asked++};
}

Test(memory, each_of_many_kernels_is_asked_for_its_parameters_once)
{
    static const char functions[10000];
    for (size_t i = 0; i < 2 * sizeof functions; i++) {
        size_t each = i % sizeof functions;
        if (dc_layouts_get(&functions[each], 0, number_the_answer, NULL)->count != each)
            cr_assert_fail("kernel %zu", each);
    }
}
