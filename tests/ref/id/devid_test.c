#include <criterion/criterion.h>

#include "ref/devid.h"

Test(devid, names_each_type_and_no_other)
{
    const char *const names[] = {"Serial",       "OpenMP",      "Cuda",    "HIP",
                                 "OpenMPTarget", "HPX",         "Threads", "SYCL",
                                 "OpenACC",      "NextSilicon", "Unknown"};
    for (uint32_t type = 0; type < sizeof names / sizeof *names; type++)
        cr_expect_str_eq(dc_devid_type_name(type), names[type]);
    cr_expect_str_eq(dc_devid_type_name(UINT32_MAX), "Unknown");
}

Test(devid, only_the_metadata_tells_3_6_00_apart)
{
    cr_expect_eq(dc_dialect_guess(20211015, "3.6.0"), DC_DIALECT_TYPE_IN_DEVICE);
    cr_expect_eq(dc_dialect_guess(20211015, "3.6.1"), DC_DIALECT_FULL);
    cr_expect_eq(dc_dialect_guess(20211015, NULL), DC_DIALECT_FULL);
    cr_expect_eq(dc_dialect_guess(20210623, "3.5.0"), DC_DIALECT_NO_DEVICE);
    cr_expect_eq(dc_dialect_guess(UINT64_MAX, "9.0.0"), DC_DIALECT_FULL);
}

/* Kokkos 4.6.01 with --kokkos-device-id=3, and 3.6.00. */
Test(devid, repairs_the_ids_that_kokkos_sends)
{
    cr_expect_eq(dc_devid_repair(DC_DIALECT_FULL, 0x02000001, true, 3), 0x02060001);
    cr_expect_eq(dc_devid_repair(DC_DIALECT_FULL, 0x02000000, true, 3), 0x02000000);
    cr_expect_eq(dc_devid_repair(DC_DIALECT_FULL, 0x02FFFFFF, true, 3), 0x02FFFFFF);
    cr_expect_eq(dc_devid_repair(DC_DIALECT_TYPE_IN_DEVICE, 0x00040001, false, 3), 0x02060001);
    cr_expect_eq(dc_devid_repair(DC_DIALECT_TYPE_IN_DEVICE, 0x0103FFFF, true, 3), 0x02FFFFFF);
}

Test(devid, an_instance_fence_never_becomes_a_deep_copy_fence)
{
    uint32_t word = 7;
    cr_expect_not(dc_devid_encode(DC_DIALECT_TYPE_IN_DEVICE, DC_KIND_INSTANCE_FENCE,
                                  (dc_devid){127, 0, 131071}, &word));
    cr_expect_eq(word, 7);
    cr_expect_eq(dc_devid_repair(DC_DIALECT_FULL, 0x0201FFFF, true, 127), 0x0201FFFF);
    /* As 0x0107FFFF it would read in 3.6.00 as the deep-copy fence of type 4. */
    cr_expect_eq(dc_devid_repair(DC_DIALECT_TYPE_IN_DEVICE, 0x0003FFFF, true, 3), 0x0003FFFF);
}

Test(devid, four_types_run_on_the_host)
{
    for (uint32_t type = 0; type <= 256; type++)
        cr_expect_eq(dc_devid_type_is_host(type), type == 0 || type == 1 || type == 5 || type == 6);
}
