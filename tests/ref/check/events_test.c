/* Where the checker starts from, and that each event changes only what it is about. */
#include "tests/ref/check/script.h"

Test(start, leaves_nothing_of_what_the_memory_held)
{
    start("4.6.01");
    cr_expect(check.revision == 0 && check.clock == 0);
    for (uint32_t type = 0; type < DC_RUNTIME_TYPES; type++)
        cr_expect(check.runtimes[type].home == DC_NONE && !check.runtimes[type].default_stream);
    dc_check_begin(&check, &thread, DC_CALL_FOR, "k", 0x06FE0001);
    cr_expect(first(DC_RULE_FIELD_OVERFLOW)->site == 0 && check.handles_issued == 1);
    fence(0x02000001);
    cr_expect_null(dc_check_limit(&check, DC_RULE_STREAM_MISMATCH));
}

/* Kokkos 3.6 to 4.4 give this version of the interface, and name themselves only later. */
Test(start, of_kokkos_tells_the_release_by_its_interface)
{
    start("2.9");
    send((dc_event){DC_EVENT_START, .number = 20211015});
    cr_expect_eq(check.options.release.series->interface_version, 20211015);
    cr_expect_eq(check.options.release.series->dialect, DC_DIALECT_FULL);
}

Test(start, of_kokkos_after_the_last_end_forgets_every_instances_stream)
{
    start("4.6.01");
    kernel_on(0x02000001, 0, 13);
    kernel_on(0x02000002, 0, 14);
    check.instances[2].stream = 7; /* past the end */
    send((dc_event){DC_EVENT_START, .number = 20240906});
    cr_expect_eq(check.instances[2].stream, 7);
    kernel_on(0x02000002, 0, 15);
    fence_on(0x02000002, 0, 14);
    EXPECT_VERDICT("stream-mismatch 1 02000002");
}

Test(event, of_one_kind_is_not_read_as_another)
{
    for (dc_event_kind kind = DC_EVENT_WORK; kind < DC_EVENT_LIMIT; kind++) {
        start("4.6.01");
        send((dc_event){DC_EVENT_START, .number = 20240906});
        const dc_open *open = dc_pairing_find(&check, begin(DC_CALL_FOR, "k", 0x02000001));
        send((dc_event){kind, .label = "Kokkos Version", .value = "3.5.0", .number = 20240906,
                        .work = {DC_WORK_COPY, DC_TYPE_CUDA, .ordinal = 3}});
        bool ends_run = kind == DC_EVENT_FINALIZE || kind == DC_EVENT_EXIT;
        cr_expect_eq(thread.depth, kind == DC_EVENT_PUSH_REGION, "kind %d", kind);
        cr_expect_eq(check.options.release.version == 30500, kind == DC_EVENT_METADATA, "kind %d",
                     kind);
        cr_expect_eq(check.runtimes[DC_TYPE_CUDA].home == 3, kind == DC_EVENT_HOME, "kind %d",
                     kind);
        cr_expect_eq(check.view_map.used, kind == DC_EVENT_ALLOCATE, "kind %d", kind);
        cr_expect_eq(thread.deep_copy.is_open, kind == DC_EVENT_BEGIN_DEEP_COPY, "kind %d", kind);
        cr_expect_eq(!open->must_end, ends_run || kind == DC_EVENT_INTERRUPT, "kind %d", kind);
        cr_expect_eq(check.kokkos_running == 0, ends_run, "kind %d", kind);
    }
}
