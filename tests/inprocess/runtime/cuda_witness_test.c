/* What only CUDA's witness does: it finds the driver and CUPTI, and shares CUPTI's one slot. */
#include <dlfcn.h>

#include "tests/inprocess/runtime/reports.h"

static dc_gpus gpus;

TestSuite(cuda_witness, .init = eight_gpus, .timeout = 60);

static void expect_none(const char *reason)
{
    start_watching(DC_WATCH_ALL);
    dc_witness_state state = STATE;
    cr_assert_eq(state.watching, DC_WATCH_NOTHING);
    cr_assert(strstr(state.why_not, reason), "%s", state.why_not);
}

Test(cuda_witness, loads_and_starts_no_driver_by_itself)
{
    expect_none("has not loaded the CUDA driver");
    dc_gpus_list(DC_GPUS_IF_LOADED, &gpus);
    cr_assert(gpus.type == DC_TYPE_SERIAL && gpus.count == 0);
    cr_assert_null(dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD));
    cr_assert_not_null(dlopen("libcuda.so.1", RTLD_LAZY));
    expect_none("has not started CUDA");
    start_on(3); /* as when a module for the host alone has started first */
    MUST(gpu_launch_nothing(NULL));
    SEEN(DC_WORK_LAUNCH, 3);
}

Test(cuda_witness, says_what_keeps_it_from_cupti_and_leaves_the_slot_free)
{
    MUST(cudaSetDevice(1));
    setenv("DEVCHECK_CUPTI", "libm.so.6", 1);
    expect_none("cuptiSubscribe");
    setenv("DEVCHECK_CUPTI", "", 1);
    setenv("DEVCHECK_SIM_FAULT", "subscriber-taken", 1);
    expect_none("another profiler");
    setenv("DEVCHECK_SIM_FAULT", "fail:cuptiEnableCallback", 1);
    expect_none("would not start: CUPTI_ERROR_UNKNOWN");
    unsetenv("DEVCHECK_SIM_FAULT");
    start_on(1);
}

static int (*open_profiler(void))(void)
{
    void *profiler = dlopen("tests/inprocess/runtime/libprofiler.so", RTLD_LAZY | RTLD_LOCAL);
    cr_assert(profiler, "%s", dlerror());
    return dlsym(profiler, "profiler_start");
}

Test(cuda_witness, has_left_the_slot_free_after_the_first_launch)
{
    MUST(cudaSetDevice(1));
    start_watching(DC_WATCH_PLACEMENT);
    MUST(gpu_launch_nothing(NULL));
    MUST(open_profiler()());
    cr_assert_eq(STATE.watching, DC_WATCH_PLACEMENT);
}

Test(cuda_witness, gives_way_to_the_programs_profiler_and_says_so)
{
    int (*start_profiler)(void) = open_profiler();
    start_on(1);
    MUST(start_profiler());
    dc_witness_state state = STATE;
    cr_assert(state.watching == DC_WATCH_NOTHING && strstr(state.why_not, "another profiler"));
}
