/* What only HIP's witness does: it patches libraries' imports, and knows HIP's own calls. */
#include <dlfcn.h>

#include "tests/inprocess/runtime/reports.h"

TestSuite(hip_witness, .init = eight_gpus, .timeout = 60);

hipError_t hipStreamSynchronize_spt(hipStream_t stream); /* NOLINT(readability-redundant-*) */

Test(hip_witness, reads_stream_zero_as_the_threads_own_in_per_thread_calls)
{
    start_on(3);
    MUST(gpu_launch_nothing(hipStreamPerThread));
    uint64_t own = SEEN(DC_WORK_LAUNCH, 3);
    MUST(hipStreamSynchronize_spt(NULL));
    cr_assert_eq(SEEN(DC_WORK_STREAM_WAIT, 3), own);
    MUST(hipStreamSynchronize(NULL));
    cr_assert_neq(SEEN(DC_WORK_STREAM_WAIT, 3), own);
}

Test(hip_witness, takes_the_stream_from_a_launch_configuration)
{
    hipLaunchConfig_t config = {.gridDim = {1, 1, 1}, .blockDim = {1, 1, 1}};
    start_on(6);
    MUST(hipStreamCreate(&config.stream) || hipSetDevice(1));
    MUST(hipLaunchKernelExC(&config, "nothing", NULL));
    SEEN(DC_WORK_LAUNCH, 6);
}

static int (*open_plugin(void))(void)
{
    void *plugin = dlopen("tests/inprocess/runtime/libplugin.so", RTLD_NOW | RTLD_LOCAL);
    cr_assert(plugin, "%s", dlerror());
    return dlsym(plugin, "plugin_launch");
}

Test(hip_witness, sees_a_library_whose_imports_are_read_only)
{
    int (*launch)(void) = open_plugin();
    start_on(2);
    MUST(launch());
    SEEN(DC_WORK_LAUNCH, 2);
}

Test(hip_witness, sees_a_library_opened_later_from_the_next_wait_on)
{
    start_on(2);
    int (*launch)(void) = open_plugin();
    MUST(hipDeviceSynchronize());
    SEEN(DC_WORK_DEVICE_WAIT, 2);
    while (reports == 0) /* on a busy machine, the wait may have ended before the covering */
        MUST(launch());
    SEEN(DC_WORK_LAUNCH, 2);
}
