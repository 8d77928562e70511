/* The witness on AMD's own library. With no AMD GPU every call fails, so what can be shown is that
 * the program's calls go through the witness and come back unchanged. */
#include <criterion/criterion.h>
#include <dlfcn.h>
#include <hip/hip_runtime_api.h>

#include "ref/devid.h"
#include "src/inprocess/runtime/memory/allocations.h"
#include "src/inprocess/runtime/witnesses.h"

static int reports_of[DC_WORK_LIMIT];

static void count_report(const dc_work *work)
{
    reports_of[work->kind]++;
}

static void start(void)
{
    static const dc_witness_listener listener = {.work = count_report};
    dc_witnesses_listen(&listener);
    dc_witnesses_start(DC_WATCH_ALL);
    dc_witness_state state = dc_witnesses_state(dc_runtime_of_type(DC_TYPE_HIP));
    cr_assert_eq(state.watching, DC_WATCH_ALL, "%s", state.why_not);
}

/* A free is reported before it is made, and so whether or not it fails. */
Test(real_hip, a_call_goes_through_the_witness_and_gives_what_it_gave_unwatched)
{
    static char memory[8];
    hipError_t unwatched = hipFree(memory);
    cr_assert_neq(unwatched, hipSuccess);
    start();
    dc_allocations_add(
        &(dc_memory_block){.base = (uintptr_t)memory, .size = 8, .type = DC_TYPE_HIP});
    cr_assert_eq(hipFree(memory), unwatched);
    cr_assert_eq(reports_of[DC_WORK_FREE], 1);
}

Test(real_hip, the_library_has_what_reading_arguments_needs)
{
    cr_assert(dlsym(RTLD_DEFAULT, "hipKernelNameRefByPtr"));
    cr_assert(dlsym(RTLD_DEFAULT, "hipDeviceCanAccessPeer"));
}

Test(real_hip, a_wait_on_a_real_gpu_is_reported)
{
    static dc_gpus gpus;
    dc_gpus_list(DC_GPUS_IF_LOADED, &gpus);
    if (gpus.count == 0)
        cr_skip_test("no AMD GPU: %s", gpus.why_none);
    start();
    cr_assert(hipDeviceSynchronize() == hipSuccess && reports_of[DC_WORK_DEVICE_WAIT] == 1);
}
