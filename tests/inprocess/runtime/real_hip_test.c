/* The witness on AMD's own library. With no AMD GPU every call fails, which still shows that the
 * witness finds what it needs there and passes calls through. */
#include <criterion/criterion.h>
#include <hip/hip_runtime_api.h>

#include "src/inprocess/runtime/gpus.h"
#include "src/inprocess/runtime/witness.h"

static int reports;

static void sink(const dc_work *work)
{
    reports += work->kind == DC_WORK_DEVICE_WAIT;
}

Test(real_hip, a_call_gives_what_it_gave_unwatched_and_is_reported_if_it_worked)
{
    static dc_gpus gpus;
    hipError_t unwatched = hipDeviceSynchronize();
    dc_witness witness = dc_witness_start(sink);
    cr_assert_str_eq(witness.name, "hip", "%s", witness.why_not);
    cr_assert_eq(hipDeviceSynchronize(), unwatched);
    cr_assert_eq(reports, unwatched == hipSuccess);
    dc_gpus_list(DC_GPUS_IF_LOADED, &gpus);
    cr_assert_eq(gpus.count > 0, unwatched == hipSuccess, "%s", gpus.why_none);
}
