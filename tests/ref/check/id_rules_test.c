/* The rules that need no witness: where each fires, and where it must not. */
#include "tests/ref/check/script.h"

Test(field_overflow, fires_for_a_carried_counter_and_for_sycl_device_minus_1)
{
    start("4.6.01");
    kernel(0x02020000);
    kernel(0x02020000);
    fence(0x02020000);
    kernel(0x06FE0001);
    kernel(0x05020001);
    kernel(0x00120001); /* no backend has code 9, so this is not 3.6.00's */
    EXPECT_VERDICT(
        "field-overflow 2 02020000; field-overflow 1 02020000; field-overflow 1 06fe0001; "
        "field-overflow 1 05020001; field-overflow 1 00120001");
    cr_expect_eq(check.instance_count, 0);
    cr_expect(first(DC_RULE_FIELD_OVERFLOW)->ordinal == DC_NONE &&
              first(DC_RULE_FIELD_OVERFLOW)->stream == 0);
}

Test(field_overflow, is_quiet_at_the_limits_and_for_the_special_fences)
{
    start("4.6.01");
    kernel(0x02FFFFFF);
    kernel(0x02000000);
    fence(0x02FFFFFF);
    fence(0x00000000);
    EXPECT_VERDICT("");
    start("3.5");
    kernel(0x02020000); /* 24 bits of instance */
    EXPECT_VERDICT("");
}

Test(field_overflow, lets_an_unknown_release_name_the_device_in_a_global_fence)
{
    start("9.0");
    fence(0x02060000);
    kernel(0x02080000);
    EXPECT_VERDICT("field-overflow 1 02080000");
}

Test(type_in_device_field, fires_by_version_or_by_shape)
{
    static const char *const releases[] = {"3.6.00", "4.4"};
    for (size_t i = 0; i < DC_COUNT(releases); i++) {
        start(releases[i]);
        kernel(0x00060001);
        kernel(0x00060001);
        fence(0x0105FFFF);
        kernel(0x00100001);
        EXPECT_VERDICT("type-in-device-field 2 00060001>03000001; type-in-device-field 1 "
                       "0105ffff>03ffffff; type-in-device-field 1 00100001>08000001");
    }
}

Test(type_in_device_field, is_quiet_for_serial_and_for_other_layouts)
{
    start("3.6.00");
    kernel(0x00000001);
    fence(0x00000000);
    EXPECT_VERDICT("");
    start("3.5");
    kernel(0x00040001);
    EXPECT_VERDICT("");
}

Test(type_in_device_field, follows_metadata_that_comes_late)
{
    start("3.5");
    kernel(0x00040001);
    dc_check_metadata(&check, "Kokkos Version", "three");
    dc_check_metadata(&check, "compiler", "4.2.0");
    cr_expect_eq(check.options.release.version, 30500);
    dc_check_metadata(&check, "Kokkos Version", "3.6.0");
    kernel(0x00040001);
    EXPECT_VERDICT("type-in-device-field 1 00040001>02000001");
}

Test(fence_without_device, fires_from_the_kernels_or_from_the_witness)
{
    start("3.6.01");
    fence_on(0x02000001, 3, 13);
    kernel(0x07020002);
    fence(0x07000002);
    fence(0x07000002);
    EXPECT_VERDICT("fence-without-device 1 02000001>02060001; "
                   "fence-without-device 2 07000002>07020002");
}

Test(fence_without_device, is_quiet_on_device_0_and_for_a_fence_that_names_its_device)
{
    start("4.6.01");
    fence(0x02000002);
    kernel(0x02060002);
    fence(0x02060002);
    fence(0x03000002);
    fence(0x02000000);
    fence_on(0x02000002, 0, 15); /* the number has gone to an instance on device 0 */
    kernel(0x02000002);
    fence(0x02000002);
    fence_on(0x02000002, 1, 16);
    EXPECT_VERDICT("");
}

Test(fence_without_device, follows_an_instance_from_device_to_device)
{
    start("4.6.01");
    kernel(0x02060002);
    kernel(0x02020002);
    kernel(0x02060002);
    fence(0x02000002);
    EXPECT_VERDICT("fence-without-device 1 02000002>02060002");
}

Test(unpaired_event, fires_for_each_cause)
{
    start("4.6.01");
    end(DC_CALL_SCAN, 7);
    kernel(1);
    end(DC_CALL_SCAN, begin(DC_CALL_SCAN, "s", 1));
    uint64_t reduce = begin(DC_CALL_REDUCE, "r", 0x02000001);
    end(DC_CALL_SCAN, reduce);
    end(DC_CALL_SCAN, reduce);
    end(DC_CALL_SCAN, DC_UNTRACKED);
    begin(DC_CALL_FENCE, "f", 0x02000002);
    begin(DC_CALL_FENCE, "f", 0x02000002);
    EXPECT_VERDICT(
        "unpaired-event 1 02000001; unpaired-event 3 00000000; unpaired-event 2 02000002");
    const dc_finding *found = first(DC_RULE_UNPAIRED_EVENT);
    cr_expect(found[1].pairing == DC_NO_BEGIN && found[1].call == DC_CALL_SCAN);
    cr_expect(found[0].pairing == DC_WRONG_KIND && found[0].call == DC_CALL_REDUCE);
    cr_expect(found[2].pairing == DC_NEVER_ENDED);
    dc_check_finalize(&check);
    cr_expect_eq(found[2].count, 2);
    cr_expect_eq(check.totals.events, 11);
}

Test(unpaired_event, does_not_take_an_old_handle_for_the_slots_new_one)
{
    start("4.6.01");
    uint64_t old = begin(DC_CALL_FOR, "old", 1);
    end(DC_CALL_FOR, old);
    uint64_t new = begin(DC_CALL_FOR, "new", 1);
    cr_expect_eq(new % DC_OPEN_MAX, old % DC_OPEN_MAX);
    end(DC_CALL_FOR, old);
    EXPECT_VERDICT("unpaired-event 1 00000000; unpaired-event 1 00000001");
}

Test(unpaired_event, is_quiet_for_overlap_and_for_regions)
{
    start("4.6.01");
    uint64_t a = begin(DC_CALL_FOR, NULL, 1), b = begin(DC_CALL_FOR, "b", 1);
    end(DC_CALL_FOR, a);
    end(DC_CALL_FOR, b);
    pop();
    push("left open");
    EXPECT_VERDICT("");
    cr_expect(check.totals.events == 6 && thread.depth == 1);
}

static void forbid(const char *release, const char *region)
{
    start(release);
    check.options.forbid_default_instance = true;
    check.options.forbidden_region = region;
}

Test(default_instance, fires_on_any_device)
{
    forbid("4.6.01", NULL);
    kernel(0x02060001);
    fence(0x02060001);
    kernel(0x06000001);
    kernel(0x05000001);
    end(DC_CALL_FOR, begin(DC_CALL_FOR, "Tool Requested Fence", 0x03000001));
    EXPECT_VERDICT("default-instance 1 02060001; default-instance 1 02060001; default-instance 1 "
                   "06000001; default-instance 1 05000001; default-instance 1 03000001");
    forbid("3.5", NULL);
    kernel(0x05000000);
    kernel(0x05000001);
    fence(0x05000000);
    kernel(0x02000001);
    EXPECT_VERDICT("default-instance 1 05000000; default-instance 1 02000001");
}

Test(default_instance, is_quiet_for_other_instances_and_for_fences_made_for_a_tool)
{
    static const char *const for_tools[] = {
        "Kokkos::Tools::invoke_kokkosp_callback: Kokkos Profile Tool Fence",
        "Kokkos::Tools::Experimental::Impl::tool_invoked_fence: Tool Requested Fence"};
    forbid("4.6.01", NULL);
    kernel(0x02000002);
    fence(0x02000000);
    fence(0x02FFFFFF);
    for (size_t i = 0; i < DC_COUNT(for_tools); i++)
        end(DC_CALL_FENCE, begin(DC_CALL_FENCE, for_tools[i], 0x02000001));
    kernel(0x06FE0001);
    EXPECT_VERDICT("field-overflow 1 06fe0001");
    forbid("3.4", NULL); /* which does not count instances */
    kernel(0x02000001);
    EXPECT_VERDICT("");
}

Test(default_instance, leaves_the_host_alone_in_a_gpu_build)
{
    forbid("4.2", NULL);
    dc_check_metadata(&check, "GPU architecture", "Cuda");
    dc_check_metadata(&check, "Default Device", "Unknown");
    dc_check_metadata(&check, "Default Device", "N6Kokkos6OpenMPE");
    kernel(0x01000001);
    dc_check_metadata(&check, "Default Device", "N6Kokkos12Experimental7OpenACCE");
    kernel(0x00000001);
    kernel(0x08000001);
    EXPECT_VERDICT("default-instance 1 01000001; default-instance 1 08000001");
}

Test(default_instance, takes_a_build_for_any_accelerator_for_a_gpu_build)
{
    static const char *const backends[] = {"Cuda", "HIP",     "OpenMPTarget",
                                           "SYCL", "OpenACC", "NextSilicon"};
    for (size_t i = 0; i < DC_COUNT(backends); i++) {
        forbid("5.2", NULL);
        dc_check_metadata(&check, "Default Device", backends[i]);
        kernel(0x00000001);
        cr_expect_str_eq(verdict(), "", "%s", backends[i]);
    }
}

Test(default_instance, fires_only_within_the_named_region_and_names_the_innermost)
{
    dc_label names[DC_REGION_NAMES];
    forbid("4.6.01", "solve");
    thread.regions = names;
    kernel(0x02000001);
    push("solve it");
    kernel(0x02000001);
    cr_expect(!check.totals.entered_forbidden_region);
    push("solve");
    push("solve");
    pop();
    kernel(0x02000001);
    for (int depth = 3; depth <= 5000; depth++)
        push(depth == 16 ? "sixteenth" : "inner");
    kernel(0x02000001);
    while (thread.depth > 1)
        pop();
    kernel(0x02000001);
    EXPECT_VERDICT("default-instance 1 02000001; default-instance 1 02000001");
    cr_expect_str_eq(first(DC_RULE_DEFAULT_INSTANCE)[0].region.text, "solve");
    cr_expect_str_eq(first(DC_RULE_DEFAULT_INSTANCE)[1].region.text, "sixteenth");
    cr_expect(check.totals.entered_forbidden_region);
}

Test(default_instance, names_a_region_only_where_there_is_one)
{
    struct {
        dc_label before, names[DC_REGION_NAMES];
    } room = {.before = {"before"}};
    forbid("4.6.01", NULL);
    push("unnamed");
    kernel(0x02000001);
    pop();
    thread.regions = room.names;
    kernel(0x02000001);
    push("outer");
    kernel(0x02000001);
    EXPECT_VERDICT("default-instance 2 02000001; default-instance 1 02000001");
    cr_expect_str_eq(first(DC_RULE_DEFAULT_INSTANCE)[1].region.text, "outer");
}
