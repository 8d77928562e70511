/* What the simulated node promises beyond what a vendor does, for the contract test cannot hold it
 * to that. It is built for each vendor. */
#include <criterion/criterion.h>
#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "src/sim/gpu.h"

#define OK(call) cr_assert_eq((int)(call), 0)

static void four_gpus(void)
{
    setenv("DEVCHECK_SIM_GPUS", "4", 1);
}

TestSuite(node, .init = four_gpus);

Test(node, fresh_memory_reads_as_zero)
{
    static const size_t sizes[] = {1, 512, 513, 1 << 20, (1 << 20) + 1};
    for (size_t i = 0; i < 2 * sizeof sizes / sizeof *sizes; i++) {
        size_t size = sizes[i / 2];
        char *memory;
        OK(GPU(Malloc)((void **)&memory, size));
        cr_assert(memory[0] == 0 && !memcmp(memory, memory + 1, size - 1));
        OK(GPU(Memset)(memory, 7, size));
        OK(GPU(Free)(memory));
    }
}

Test(node, clears_more_memory_than_the_host_has_to_give)
{
    size_t size = (size_t)16 << 30;
    char *memory;
    struct rusage usage;
    OK(GPU(Malloc)((void **)&memory, size));
    memory[0] = memory[1] = memory[size / 2] = memory[size - 2] = memory[size - 1] = 7;
    OK(GPU(Memset)(memory + 1, 0, size - 2));
    cr_assert(memory[0] == 7 && memory[size - 1] == 7);
    cr_assert(memory[1] == 0 && memory[size / 2] == 0 && memory[size - 2] == 0);
    getrusage(RUSAGE_SELF, &usage);
    cr_assert_lt(usage.ru_maxrss, 1 << 20);
}

Test(node, a_device_can_be_filled)
{
    size_t left, total;
    void *all, *more;
    OK(GPU(MemGetInfo)(&left, &total));
    OK(GPU(Malloc)(&all, left));
    cr_assert_neq((int)GPU(Malloc)(&more, 1), 0);
    OK(GPU(Free)(all));
    OK(GPU(Malloc)(&more, 1));
}

Test(node, a_reset_frees_the_memory_of_its_device_and_no_other)
{
    size_t left[4], total;
    void *memory;
    for (int i = 0; i < 12; i++)
        OK(GPU(SetDevice)(i % 4) || GPU(Malloc)(&memory, 1 << 20));
    OK(GPU(SetDevice)(1) || GPU(DeviceReset)());
    for (int device = 0; device < 4; device++)
        OK(GPU(SetDevice)(device) || GPU(MemGetInfo)(&left[device], &total));
    for (int device = 0; device < 4; device++)
        cr_expect_eq(left[1] - left[device], device == 1 ? 0u : 3u << 20, "device %d", device);
}

Test(node, properties_have_the_layout_of_the_installed_header)
{
#ifdef SIM_HIP
    hipDeviceProp_t properties[2];
#else
    struct cudaDeviceProp properties[2];
#endif
    memset(properties, 1, sizeof properties);
    OK(GPU(GetDeviceProperties)(properties, 2));
    cr_assert_eq(((char *)&properties[1])[-1], 0);
    cr_assert_eq(properties[1].name[0], 1);
    cr_assert_eq(properties->totalGlobalMem, (size_t)64 << 30);
    cr_assert_eq(properties->maxThreadsPerBlock, 1024);
    cr_assert_eq(properties->multiProcessorCount, 16);
    cr_assert_eq(properties->maxThreadsPerMultiProcessor, 2048);
    cr_assert_eq(properties->pciBusID, 3);
    cr_assert_eq(properties->managedMemory, 1);
}

#ifndef SIM_HIP
static void *call_of(const char *library, const char *name)
{
    void *call = dlsym(dlopen(library, RTLD_NOW), name);
    cr_assert(call, "%s", name);
    return call;
}

Test(node, each_property_is_the_attribute_of_that_name)
{
    struct cudaDeviceProp p;
    OK(cudaGetDeviceProperties(&p, 2));
    const int64_t pairs[][2] = {
        {cudaDevAttrMaxSharedMemoryPerBlock, (int64_t)p.sharedMemPerBlock},
        {cudaDevAttrMaxRegistersPerBlock, p.regsPerBlock},
        {cudaDevAttrWarpSize, p.warpSize},
        {cudaDevAttrMaxPitch, (int64_t)p.memPitch},
        {cudaDevAttrMaxBlockDimX, p.maxThreadsDim[0]},
        {cudaDevAttrMaxBlockDimY, p.maxThreadsDim[1]},
        {cudaDevAttrMaxBlockDimZ, p.maxThreadsDim[2]},
        {cudaDevAttrMaxGridDimX, p.maxGridSize[0]},
        {cudaDevAttrMaxGridDimY, p.maxGridSize[1]},
        {cudaDevAttrMaxGridDimZ, p.maxGridSize[2]},
        {cudaDevAttrTotalConstantMemory, (int64_t)p.totalConstMem},
        {cudaDevAttrComputeCapabilityMajor, p.major},
        {cudaDevAttrComputeCapabilityMinor, p.minor},
        {cudaDevAttrTextureAlignment, (int64_t)p.textureAlignment},
        {cudaDevAttrCanMapHostMemory, p.canMapHostMemory},
        {cudaDevAttrConcurrentKernels, p.concurrentKernels},
        {cudaDevAttrAsyncEngineCount, p.asyncEngineCount},
        {cudaDevAttrUnifiedAddressing, p.unifiedAddressing},
        {cudaDevAttrGlobalMemoryBusWidth, p.memoryBusWidth},
        {cudaDevAttrL2CacheSize, p.l2CacheSize},
        {cudaDevAttrStreamPrioritiesSupported, p.streamPrioritiesSupported},
        {cudaDevAttrMaxSharedMemoryPerMultiprocessor, (int64_t)p.sharedMemPerMultiprocessor},
        {cudaDevAttrMaxRegistersPerMultiprocessor, p.regsPerMultiprocessor},
        {cudaDevAttrConcurrentManagedAccess, p.concurrentManagedAccess},
        {cudaDevAttrCooperativeLaunch, p.cooperativeLaunch},
        {cudaDevAttrMaxSharedMemoryPerBlockOptin, (int64_t)p.sharedMemPerBlockOptin},
        {cudaDevAttrMaxBlocksPerMultiprocessor, p.maxBlocksPerMultiProcessor},
        {cudaDevAttrReservedSharedMemoryPerBlock, (int64_t)p.reservedSharedMemPerBlock},
        {cudaDevAttrHostRegisterSupported, p.hostRegisterSupported},
        {cudaDevAttrMemoryPoolsSupported, p.memoryPoolsSupported}};
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++) {
        int value;
        OK(cudaDeviceGetAttribute(&value, (enum cudaDeviceAttr)pairs[i][0], 2));
        cr_expect_eq(value, pairs[i][1], "attribute %d", (int)pairs[i][0]);
    }
    cr_expect(p.maxThreadsDim[0] == p.maxThreadsPerBlock &&
              p.maxThreadsDim[1] == p.maxThreadsPerBlock);
}

/* The two layouts agree up to the clock rate, which 13 dropped. */
Test(node, cuda_12_and_13_give_the_same_limits)
{
    char of_12[2048], of_13[2048];
    int (*describe_12)(void *, int) = call_of("libcudart.so.12", "cudaGetDeviceProperties_v2");
    int (*describe_13)(void *, int) = call_of("libcudart.so.13", "cudaGetDeviceProperties");
    OK(describe_12(of_12, 1) || describe_13(of_13, 1));
    cr_assert_arr_eq(of_12, of_13, offsetof(struct cudaDeviceProp, maxGridSize) + 3 * sizeof(int));
}

Test(node, a_runtime_hands_out_the_drivers_calls_in_the_form_of_its_own_release)
{
    int (*find)(const char *, void **, unsigned long long, void *) =
        call_of("libcudart.so.12", "cudaGetDriverEntryPoint");
    void *call;
    OK(find("cuGraphAddKernelNode", &call, 0, NULL));
    cr_expect_eq(call, call_of("libcuda.so.1", "cuGraphAddKernelNode_v2"));
    OK(find("cuCtxSynchronize", &call, 0, NULL));
    cr_expect_eq(call, call_of("libcuda.so.1", "cuCtxSynchronize"));
}
#endif

/* Makes, uses and destroys one of everything. Returns the address of the memory, or NULL. */
static void *use_everything(int device)
{
    gpu_stream stream;
    GPU(Event_t) event;
    GPU(Graph_t) graph;
    GPU(GraphExec_t) executable;
    char *memory, byte = 0;
    bool failed = GPU(SetDevice)(device) || GPU(StreamCreate)(&stream) ||
                  GPU(EventCreate)(&event) || GPU(Malloc)((void **)&memory, 4096) ||
                  GPU(StreamBeginCapture)(stream, GPU(StreamCaptureModeThreadLocal)) ||
                  GPU(MemsetAsync)(memory, device + 1, 4096, stream) ||
                  gpu_launch_nothing(stream) || GPU(StreamEndCapture)(stream, &graph) ||
                  GPU(GraphInstantiateWithFlags)(&executable, graph, 0) ||
                  GPU(GraphLaunch)(executable, stream) || GPU(EventRecord)(event, stream) ||
                  GPU(Memcpy)(&byte, memory + 4095, 1, GPU(MemcpyDefault)) ||
                  GPU(GraphExecDestroy)(executable) || GPU(GraphDestroy)(graph) ||
                  GPU(Free)(memory) || GPU(EventDestroy)(event) || GPU(StreamDestroy)(stream);
    return failed || byte != device + 1 ? NULL : memory;
}

Test(node, does_not_grow)
{
    void *first = use_everything(1);
    cr_assert(first);
    for (int round = 0; round < 100; round++) /* malloc's own caches fill */
        use_everything(1);
    size_t before = mallinfo2().uordblks;
    bool is_reused = true;
    for (int round = 0; round < 5000; round++)
        is_reused &= use_everything(1) == first;
    cr_assert_leq(mallinfo2().uordblks, before);
    cr_assert(is_reused);
}

static atomic_bool is_over;

static void *keep_using(void *device)
{
    while (!is_over)
        if (!use_everything((int)(intptr_t)device))
            return "failed";
    return NULL;
}

Test(node, works_in_the_child_of_a_busy_process, .timeout = 200)
{
    pthread_t threads[3];
    cr_assert(use_everything(0));
    for (intptr_t i = 0; i < 3; i++)
        OK(pthread_create(&threads[i], NULL, keep_using, (void *)(i / 2)));
    for (int round = 0; round < 20; round++) {
        int status = -1;
        pid_t child = fork();
        if (child == 0)
            _exit(!use_everything(3));
        waitpid(child, &status, 0);
        OK(status);
    }
    is_over = true;
    for (int i = 0; i < 3; i++) {
        void *failure;
        OK(pthread_join(threads[i], &failure));
        cr_assert_null(failure);
    }
}
