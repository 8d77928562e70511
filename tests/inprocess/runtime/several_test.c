/* Processes with several runtimes, and with an old one. */
#include <dlfcn.h>
#include <stdio.h>
#include <unistd.h>

#include "tests/inprocess/runtime/reports.h"

static int (*open_wheel(int copy, int binding))(void)
{
    char path[64];
    snprintf(path, sizeof path, "tests/inprocess/runtime/libwheel%d.so", copy);
    void *wheel = dlopen(path, binding | RTLD_LOCAL);
    cr_assert(wheel, "%s", dlerror());
    return dlsym(wheel, "wheel_wait");
}

static void expect_wait(int (*wait)(void), uint32_t ordinal)
{
    reports = 0;
    MUST(wait());
    cr_assert(reports == 1 && last.type == DC_TYPE_HIP && last.ordinal == ordinal);
}

static void expect_each_copy_gets_its_own_calls(int binding)
{
    int (*first)(void) = open_wheel(1, binding), (*second)(void) = open_wheel(2, binding);
    start_watching(DC_WATCH_ALL);
    expect_wait(first, 1);
    expect_wait(second, 2);
    cr_assert_eq(dc_witnesses_state(dc_runtime_of_type(DC_TYPE_HIP)).missed, 0);
}

TestSuite(several, .init = eight_gpus, .timeout = 60);

Test(several, two_hip_runtimes_that_are_bound_at_once)
{
    expect_each_copy_gets_its_own_calls(RTLD_NOW);
}

Test(several, two_hip_runtimes_that_are_bound_lazily)
{
    expect_each_copy_gets_its_own_calls(RTLD_LAZY);
}

Test(several, a_runtime_that_appears_later_is_watched_beside_the_first)
{
    start_on(5);
    int (*wait)(void) = open_wheel(2, RTLD_NOW);
    start_watching(DC_WATCH_ALL);
    MUST(gpu_launch_nothing(NULL));
    SEEN(DC_WORK_LAUNCH, 5);
    expect_wait(wait, 2);
}

Test(several, a_hip_program_keeps_its_witness_when_a_library_starts_cuda)
{
    int (*wait)(void) = open_wheel(1, RTLD_NOW), count;
    MUST(cudaGetDeviceCount(&count));
    start_watching(DC_WATCH_ALL);
    expect_wait(wait, 1);
}

Test(several, a_driver_of_cuda_11_lists_its_gpus_and_names_a_mig_instance)
{
    static dc_gpus gpus;
    char path[4096], *driver = realpath("tests/inprocess/runtime/libold_driver.so", NULL);
    snprintf(path, sizeof path, "%s/libcuda.so.1", getenv("TEST_TMPDIR"));
    cr_assert(driver && symlink(driver, path) == 0 && dlopen(path, RTLD_LAZY));
    free(driver);
    dc_gpus_list(DC_GPUS_LOAD, &gpus);
    cr_assert_eq(gpus.count, 2, "%s", gpus.why_none);
    cr_assert_str_eq(gpus.gpus[0].uuid, "GPU-00000000-0000-0000-0000-000000000000");
    cr_assert_str_eq(gpus.gpus[1].uuid, "MIG-abababab-abab-abab-abab-abababababab");
    cr_assert(!gpus.gpus[0].is_partition && gpus.gpus[1].is_partition);
    start_watching(DC_WATCH_ALL);
    dc_witness_state state = STATE;
    cr_assert(strstr(state.why_not, "older than CUDA 12"), "%s", state.why_not);
}
