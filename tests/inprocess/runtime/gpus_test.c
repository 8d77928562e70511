/* The list of a process's GPUs, once for CUDA and once for HIP. */
#include "tests/inprocess/runtime/reports.h"

static dc_gpus gpus;

TestSuite(gpu_list, .init = eight_gpus, .timeout = 60);

Test(gpu_list, lists_and_selects_what_the_mask_leaves)
{
    int device = -1;
    setenv("DEVCHECK_SIM_PCI", "0000:01:00.0,0001:C1:1f.0", 1);
    setenv(IS_HIP ? "ROCR_VISIBLE_DEVICES" : "CUDA_VISIBLE_DEVICES", "7,1", 1);
    dc_gpus_list(DC_GPUS_LOAD, &gpus);
    cr_assert(gpus.type == GPU_TYPE && gpus.count == 2 && !gpus.is_virtual && !gpus.why_none[0]);
    cr_assert_str_eq(gpus.gpus[0].pci, "0000:08:00.0");
    cr_assert_str_eq(gpus.gpus[1].pci, "0001:c1:1f.0");
    cr_assert_str_eq(gpus.gpus[1].name, "Simulated GPU");
    cr_assert_str_eq(gpus.gpus[1].uuid,
                     IS_HIP ? "GPU-83013669aebfde30" : "GPU-83013669-aebf-de30-7c74-2d6f139a4a0d");
    cr_assert(!gpus.gpus[1].has_context && !dc_gpus_select(&gpus, 2) && dc_gpus_select(&gpus, 1));
    cr_assert(GPU(GetDevice)(&device) == 0 && device == 1);
    dc_gpus_list(DC_GPUS_IF_LOADED, &gpus);
    cr_assert(!gpus.gpus[0].has_context && gpus.gpus[1].has_context == !IS_HIP);
}

Test(gpu_list, says_why_there_is_no_gpu)
{
    setenv("DEVCHECK_SIM_GPUS", "0", 1);
    cr_assert_neq(GPU(SetDevice)(0), GPU(Success));
    dc_gpus_list(DC_GPUS_IF_LOADED, &gpus);
    cr_assert(gpus.type == GPU_TYPE && gpus.count == 0);
    cr_assert(strstr(gpus.why_none, IS_HIP ? "hipErrorNoDevice" : "CUDA_ERROR_N"));
}

#ifdef SIM_HIP
Test(gpu_list, takes_devices_with_one_address_for_partitions)
{
    setenv("DEVCHECK_SIM_PCI", "dc01:01:00.0,dc01:02:00.0,dc01:01:00.0", 1);
    dc_gpus_list(DC_GPUS_IF_LOADED, &gpus);
    cr_assert(gpus.gpus[0].is_partition && !gpus.gpus[1].is_partition && gpus.gpus[2].is_partition);
}
#endif
