/* The rules that compare an id with what the runtime did: where each fires, and where it must not.
 */
#include "tests/ref/check/script.h"

Test(device_mismatch, fires_once_for_a_kernel_that_launches_twice)
{
    start("4.6.01");
    uint64_t scan = begin(DC_CALL_SCAN, "s", 0x02060002);
    cuda(DC_WORK_LAUNCH, 1, 14);
    cuda(DC_WORK_LAUNCH, 1, 14);
    end(DC_CALL_SCAN, scan);
    EXPECT_VERDICT("device-mismatch 1 02060002>02020002");
    const dc_finding *found = first(DC_RULE_DEVICE_MISMATCH);
    cr_expect(found->ordinal == 1 && found->stream == 14 && found->call == DC_CALL_SCAN);
    cr_expect_str_eq(found->label.text, "s");
}

Test(device_mismatch, fires_for_device_0_a_memset_and_a_fence_that_names_a_device)
{
    start("4.6.01");
    kernel_on(0x02000001, 127, 13);
    uint64_t fill = begin(DC_CALL_FOR, "via memset", 0x02060002);
    cuda(DC_WORK_MEMSET, 0, 14);
    end(DC_CALL_FOR, fill);
    fence_on(0x02060003, 2, 15);
    EXPECT_VERDICT("device-mismatch 1 02000001>02fe0001; device-mismatch 1 02060002>02000002; "
                   "device-mismatch 1 02060003>02040003");
}

Test(device_mismatch, is_quiet_for_the_shapes_of_correct_programs)
{
    start("4.6.01");
    cuda(DC_WORK_LAUNCH, 5, 9); /* a library's, in no callback */
    kernel(0x02060001);         /* an empty range */
    uint64_t reduce = begin(DC_CALL_REDUCE, "r", 0x02060001);
    cuda(DC_WORK_STREAM_WAIT, 5, 9);
    cuda(DC_WORK_LAUNCH, 3, 13);
    fence_on(0x02060001, 3, 13);
    cuda(DC_WORK_LAUNCH, 3, 13);
    end(DC_CALL_REDUCE, reduce);
    fence_on(0x02000000, 3, 0);
    fence_on(0x02FFFFFF, 3, 20);
    uint64_t waiting = begin(DC_CALL_FENCE, "f", 0x02060001);
    cuda(DC_WORK_LAUNCH, 5, 9);
    cuda(DC_WORK_STREAM_GONE, 5, 9);
    end(DC_CALL_FENCE, waiting);
    kernel_on(0, 3, 13); /* raised by hand, with no id */
    EXPECT_VERDICT("");
    cr_expect(check.totals.launches == 5 && check.totals.outside == 2 &&
              check.totals.witnessed == 2);
}

Test(device_mismatch, matches_work_to_its_own_threads_callback)
{
    start("4.6.01");
    uint64_t mine = begin(DC_CALL_FOR, "mine", 0x02020002);
    dc_thread main_thread = thread;
    thread = (dc_thread){0};
    cuda(DC_WORK_LAUNCH, 2, 15);
    uint64_t theirs = begin(DC_CALL_FOR, "theirs", 0x02040003);
    end(DC_CALL_FOR, mine);
    cuda(DC_WORK_LAUNCH, 2, 15);
    dc_thread other = thread;
    thread = main_thread;
    uint64_t later =
        dc_check_event(&check, &other, &(dc_event){DC_EVENT_BEGIN, .devid = 0x02040003});
    cuda(DC_WORK_LAUNCH, 7, 16); /* its own has ended, and another has the slot */
    end(DC_CALL_FOR, theirs);
    end(DC_CALL_FOR, later);
    EXPECT_VERDICT("");
    cr_expect_eq(check.totals.witnessed, 1);
}

Test(type_mismatch, fires_for_the_other_vendor_and_for_the_host)
{
    start("4.6.01");
    kernel_on(0x03060001, 3, 13);
    kernel_on(0x00000001, 3, 13);
    fence_on(0x00000000, 3, 0);
    fence_on(0x03FFFFFF, 3, 20);
    fence_on(0x01000001, 3, 13);
    EXPECT_VERDICT("type-mismatch 1 03060001>02060001; type-mismatch 1 00000001>02060001; "
                   "type-mismatch 1 00000000>02000000; type-mismatch 1 03ffffff>02ffffff; "
                   "type-mismatch 1 01000001>02060001");
    cr_expect_eq(check.instances[0].ordinal, DC_NONE);
}

Test(type_mismatch, is_quiet_for_backends_that_work_through_cuda)
{
    start("4.6.01");
    kernel_on(0x04000001, 3, 13);
    kernel_on(0x07000001, 3, 13);
    fence_on(0x07000001, 3, 14);
    kernel_on(0x08020001, 3, 13);
    kernel_on(0x09000001, 3, 13);
    EXPECT_VERDICT("");
}

Test(stream_mismatch, fires_when_the_next_launch_or_the_end_confirms_it)
{
    start("4.6.01");
    kernel_on(0x02000002, 0, 14);
    fence_on(0x02000002, 0, 13);
    fence_on(0x02000002, 0, 12);
    cr_expect_eq(check.findings.count[DC_RULE_STREAM_MISMATCH], 0);
    kernel_on(0x02000002, 0, 14);
    const dc_finding *found = first(DC_RULE_STREAM_MISMATCH);
    cr_expect(found->count == 2 && found->stream == 13 && found->expected_stream == 14);
    fence_on(0x02000000, 1, 0); /* another device */
    fence_on(0x02000002, 0, 13);
    kernel_on(0x02000003, 0, 1);
    fence_on(0x02000003, 0, 2);
    EXPECT_VERDICT("stream-mismatch 3 02000002; stream-mismatch 1 02000003");
}

Test(stream_mismatch, is_quiet_when_a_number_is_reused)
{
    start("4.6.01");
    kernel_on(0x02000002, 0, 14);
    fence_on(0x02000002, 0, 15); /* the new instance fences before it launches */
    kernel_on(0x02000002, 0, 15);
    kernel_on(0x02000002, 0, 15);
    fence_on(0x02000002, 0, 14); /* short-lived instances over a pool of streams */
    EXPECT_VERDICT("");
}

Test(stream_mismatch, is_quiet_when_nothing_is_in_flight)
{
    static const dc_work_kind ways[] = {DC_WORK_STREAM_WAIT, DC_WORK_DEVICE_WAIT,
                                        DC_WORK_STREAM_GONE};
    for (size_t i = 0; i < DC_COUNT(ways); i++) {
        start("4.6.01");
        kernel_on(0x02020002, 1, 14);
        cuda(ways[i], 1, ways[i] == DC_WORK_DEVICE_WAIT ? 0 : 14);
        fence_on(0x02020002, 1, 15);
        EXPECT_VERDICT("");
    }
}

Test(stream_mismatch, is_quiet_without_a_stream_on_either_side)
{
    start("4.6.01");
    kernel_on(0x02000002, 0, 14);
    fence_on(0x02000003, 0, 15);
    fence(0x02000002);
    fence_on(0x02000002, 1, 0);
    kernel_on(0x02000004, 0, 0);
    uint64_t fill = begin(DC_CALL_FOR, "via memset", 0x02000004);
    cuda(DC_WORK_MEMSET, 0, 7);
    end(DC_CALL_FOR, fill);
    fence_on(0x02000004, 0, 15);
    EXPECT_VERDICT("");
    cr_expect(!check.totals.compared_streams);
}

Test(stream_mismatch, is_quiet_when_another_thread_launches_during_the_fence)
{
    start("4.6.01");
    uint64_t waiting = begin(DC_CALL_FENCE, "f", 0x02000002);
    cuda(DC_WORK_STREAM_WAIT, 0, 14);
    thread = (dc_thread){0};
    kernel_on(0x02000002, 0, 14);
    end(DC_CALL_FENCE, waiting);
    EXPECT_VERDICT("");
}

Test(kernel_without_device, fires_up_to_3_6_00)
{
    start("3.0");
    kernel_on(0, 3, 7);
    EXPECT_VERDICT("kernel-without-device 1 00000000>02060000");
    start("3.4");
    kernel_on(0x02000000, 1, 7);
    kernel_on(0, 1, 7); /* a View's initialisation */
    EXPECT_VERDICT("kernel-without-device 1 02000000>02020000; "
                   "kernel-without-device 1 00000000>02020000");
    start("3.5");
    kernel_on(0x02000001, 1, 7);
    fence_on(0x02000001, 1, 7);
    kernel_on(0, 1, 7);
    EXPECT_VERDICT("kernel-without-device 1 02000001>02020001");
}

Test(kernel_without_device, is_quiet_on_device_0)
{
    start("3.4");
    kernel_on(0x02000000, 0, 7);
    kernel_on(0, 0, 7);
    EXPECT_VERDICT("");
}

Test(field_overflow, fires_for_a_device_past_127)
{
    start("4.6.01");
    kernel_on(0x03000001, 128, 13);
    kernel_on(0x02FE0002, 127, 14);
    kernel_on(0x02000003, 256, 15);
    EXPECT_VERDICT("device-mismatch 1 02000003; field-overflow 1 03000001");
    cr_expect_eq(first(DC_RULE_FIELD_OVERFLOW)->ordinal, 128);
    cr_expect(check.totals.worked[128] && !check.totals.too_many_open);
}

Test(field_overflow, explains_a_higher_device_once_the_counter_has_carried)
{
    start("4.6.01");
    kernel_on(0x02040000, 1, 13);
    kernel_on(0x02060005, 3, 16);
    kernel_on(0x02040001, 1, 14);
    kernel_on(0x02000002, 1, 15);
    EXPECT_VERDICT("device-mismatch 1 02000002>02020002; field-overflow 1 02040000; "
                   "field-overflow 1 02040001");
}
