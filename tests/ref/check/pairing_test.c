/* Begins and ends: in any order, on any thread, cut off, or replaced by the program's own. */
#include "tests/ref/check/script.h"

static void end_elsewhere(uint64_t handle)
{
    cr_assert(dc_check_end(&check, &(dc_thread){0}, DC_CALL_FOR, handle));
}

static const char *innermost_label(void)
{
    const dc_open *open = dc_pairing_innermost(&check, &thread);
    return open ? open->label.text : "";
}

Test(nest, keeps_its_outer_callback_whatever_ends_first_and_where)
{
    for (unsigned way = 0; way < 8; way++) {
        start("4.6.01");
        uint64_t outer = begin(DC_CALL_FOR, "outer", 1);
        uint64_t inner[] = {begin(DC_CALL_FOR, "a", 1), 0};
        inner[1] = begin(DC_CALL_FOR, "b", 1);
        for (unsigned i = 0; i < 2; i++) {
            uint64_t handle = inner[i ^ (way & 1)];
            if (way >> (1 + i) & 1)
                end_elsewhere(handle);
            else
                end(DC_CALL_FOR, handle);
            cr_expect_null(dc_pairing_find(&check, handle));
        }
        cr_expect_str_eq(innermost_label(), "outer", "way %u", way);
        kernel(1);
        cr_expect_str_eq(innermost_label(), "outer", "way %u", way);
        end(DC_CALL_FOR, outer);
        cr_expect_str_empty(innermost_label());
        EXPECT_VERDICT("");
        for (int i = 0; i < 3; i++)
            begin(DC_CALL_FOR, "every slot is free again", 1);
        cr_expect_eq(check.slots_used, 3, "way %u", way);
    }
}

Test(nest, callbacks_that_end_in_its_middle_free_their_slots_at_once)
{
    start("4.6.01");
    begin(DC_CALL_FOR, "outer", 1);
    uint64_t a = begin(DC_CALL_FOR, "a", 1), b = begin(DC_CALL_FOR, "b", 1);
    begin(DC_CALL_FOR, "inner", 1);
    cr_expect(dc_check_end(&check, &thread, DC_CALL_FOR, b));
    cr_expect(dc_check_end(&check, &thread, DC_CALL_FOR, a));
    cr_expect(!dc_check_end(&check, &thread, DC_CALL_FOR, a));
    begin(DC_CALL_FOR, "c", 1);
    begin(DC_CALL_FOR, "d", 1);
    cr_expect_eq(check.slots_used, 4);
}

Test(nest, an_end_elsewhere_frees_a_lone_callback_at_once)
{
    start("4.6.01");
    end_elsewhere(begin(DC_CALL_FOR, "k", 1));
    cr_expect_not_null(check.free);
    cr_expect_null(dc_pairing_find(&check, 0));
    check.open[1] = (dc_open){.handle = DC_OPEN_MAX + 1, .must_end = true};
    cr_expect_null(dc_pairing_find(&check, DC_OPEN_MAX + 1));
    EXPECT_VERDICT("");
    dc_check_disinherit(&check);
    cr_expect(check.open[1].must_end);
}

Test(dead_kernel, takes_no_blame_for_later_work)
{
    start("4.6.01");
    begin(DC_CALL_FOR, "threw", 0x00000001);
    cuda(DC_WORK_LAUNCH, 1, 13);
    begin(DC_CALL_REDUCE, "threw", 0x02000002);
    cuda(DC_WORK_LAUNCH, 0, 13);
    fence_on(0x02000002, 0, 14);
    EXPECT_VERDICT("unpaired-event 1 00000001; unpaired-event 1 02000002");
    cr_expect_eq(first(DC_RULE_UNPAIRED_EVENT)->ordinal, DC_NONE);
}

Test(dead_kernel, that_launched_nothing_excuses_no_fence)
{
    start("4.6.01");
    kernel_on(0x02000002, 0, 13);
    begin(DC_CALL_FOR, "threw", 0x02000002);
    fence_on(0x02000002, 0, 14);
    EXPECT_VERDICT("stream-mismatch 1 02000002; unpaired-event 1 02000002");
}

Test(interrupt, excuses_all_that_its_own_thread_has_open)
{
    start("4.6.01");
    dc_check_begin(&check, &(dc_thread){0}, DC_CALL_FOR, "another thread's", 2);
    begin(DC_CALL_REDUCE, "r", 1);
    begin(DC_CALL_FENCE, "f", 1);
    send((dc_event){.kind = DC_EVENT_INTERRUPT});
    send((dc_event){.kind = DC_EVENT_EXIT});
    cr_expect_eq(check.totals.raised[DC_RULE_UNPAIRED_EVENT], 1);
    EXPECT_VERDICT("unpaired-event 1 00000002");
}

/* `b` is a begin that never ends, `k` a whole kernel, `e` an end with a handle of no begin, `0` one
 * with none, `f` a fence that never ends, and `x` a begin that another thread ends. */
Test(replaced_callbacks, are_told_from_slips)
{
    static const struct {
        const char *calls;
        uint64_t errors; /* 0 where the callbacks count as replaced */
    } rows[] = {{"bb", 2},    {"bbb", 0}, {"bkbkbkb", 4}, {"bbkbb", 4}, {"bbbk", 0},
                {"bbf", 3},   {"fff", 0}, {"xxb", 1},     {"xbb", 2},   {"e", 1},
                {"ee", 2},    {"eee", 0}, {"eeke", 3},    {"keeke", 3}, {"ekee", 3},
                {"ekeee", 0}, {"0", 0},   {"eb0", 0},     {"xxbff", 3}};
    for (size_t i = 0; i < DC_COUNT(rows); i++) {
        start("4.6.01");
        for (const char *call = rows[i].calls; *call; call++) {
            if (*call == 'b' || *call == 'f')
                begin(*call == 'b' ? DC_CALL_FOR : DC_CALL_FENCE, "open", 1);
            else if (*call == 'x')
                end_elsewhere(begin(DC_CALL_FOR, "k", 1));
            else if (*call == 'k')
                kernel(1);
            else
                end(DC_CALL_FOR, *call == 'e');
        }
        verdict();
        verdict();
        cr_expect_eq(check.totals.raised[DC_RULE_UNPAIRED_EVENT], rows[i].errors, "%s",
                     rows[i].calls);
        cr_expect_eq(!dc_check_limit(&check, DC_RULE_UNPAIRED_EVENT), rows[i].errors > 0);
    }
}

static void start_kokkos(uint64_t interface, const char *device)
{
    send((dc_event){DC_EVENT_START, .number = interface});
    send((dc_event){DC_EVENT_METADATA, .label = "Default Device", .value = device});
}

Test(several_kokkos, only_the_last_end_is_the_runs)
{
    start("4.6.01");
    start_kokkos(20240906, "Serial");
    start_kokkos(20240906, "Serial");
    start_kokkos(20240906, "Serial");
    begin(DC_CALL_FOR, "k", 1);
    for (int left = 2; left >= 0; left--) {
        send((dc_event){.kind = DC_EVENT_FINALIZE});
        cr_expect_eq(check.findings.count[DC_RULE_UNPAIRED_EVENT], left == 0);
    }
    cr_expect(check.kokkos_starts == 3 && check.kokkos_running == 0);
}

Test(several_kokkos, two_on_gpus_cannot_tell_their_instances_apart)
{
    start("4.6.01");
    start_kokkos(20240906, "Cuda");
    start_kokkos(20240906, "Cuda");
    fence(0x00000001);
    cr_expect(!check.totals.numbers_shared);
    kernel_on(0x02020001, 1, 13);
    fence(0x02000001);
    fence_on(0x02000001, 2, 14);
    EXPECT_VERDICT("fence-without-device 1 02000001>02040001");
    cr_expect(dc_check_limit(&check, DC_RULE_STREAM_MISMATCH) &&
              dc_check_limit(&check, DC_RULE_FENCE_WITHOUT_DEVICE) &&
              !dc_check_limit(&check, DC_RULE_DEVICE_MISMATCH));
}

Test(several_kokkos, a_host_only_one_or_an_earlier_one_hides_nothing)
{
    start("4.6.01");
    dc_check_metadata(&check, "Default Device", "Serial");
    cr_expect_eq(check.kokkos_on_gpus, 0);
    start_kokkos(20240906, "Cuda");
    kernel_on(0x02020001, 1, 11);
    kernel_on(0x02020001, 1, 12);
    send((dc_event){.kind = DC_EVENT_FINALIZE});
    start_kokkos(20240906, "Serial");
    start_kokkos(20240906, "Cuda");
    const dc_instance *instance = check.instances;
    cr_expect(instance->device == DC_NONE && instance->ordinal == DC_NONE && !instance->stream);
    kernel_on(0x02000001, 0, 13);
    start_kokkos(20240906, "OpenMP");
    fence_on(0x02000001, 0, 14);
    send((dc_event){.kind = DC_EVENT_EXIT});
    EXPECT_VERDICT("stream-mismatch 1 02000001");
    cr_expect_eq(check.runtimes[DC_TYPE_CUDA].default_stream, 13);
}

Test(several_kokkos, are_read_in_the_oldest_dialect_among_those_running)
{
    start("2.9");
    start_kokkos(20240906, "Cuda");
    dc_check_metadata(&check, "Kokkos Version", "4.5.1");
    start_kokkos(20211015, "Cuda");
    cr_expect_eq(check.options.release.version, 40501);
    dc_check_metadata(&check, "Kokkos Version", "3.5.0");
    start_kokkos(20240906, "Cuda");
    cr_expect_eq(check.options.release.version, 30500);
}

Test(limits, leave_alone_what_does_not_depend_on_them)
{
    start("4.6.01");
    check.totals.too_many_open = true;
    cr_expect(strstr(dc_check_limit(&check, DC_RULE_FIELD_OVERFLOW), "32,768"));
    cr_expect(!dc_check_limit(&check, DC_RULE_FOREIGN_MEMORY) &&
              !dc_check_limit(&check, DC_RULE_DEFAULT_INSTANCE));
    check.options.forbid_default_instance = true;
    cr_expect(dc_check_limit(&check, DC_RULE_DEFAULT_INSTANCE));
}

Test(unpaired_event, tells_the_device_only_of_a_callback_that_did_end)
{
    start("4.6.01");
    uint64_t handle = begin(DC_CALL_FOR, "k", 0x02020001);
    cuda(DC_WORK_LAUNCH, 1, 13);
    end(DC_CALL_SCAN, handle);
    begin(DC_CALL_FENCE, "of no instance", 0x02000000);
    EXPECT_VERDICT("unpaired-event 1 02020001; unpaired-event 1 02000000");
    cr_expect_eq(first(DC_RULE_UNPAIRED_EVENT)->ordinal, 1);
}
