/* Work beyond launches and waits: memory, copies, the default stream, and several runtimes. */
#include "tests/ref/check/script.h"

static void did(dc_work work)
{
    work.type = work.type ? work.type : DC_TYPE_CUDA;
    send((dc_event){DC_EVENT_WORK, .work = work});
}

static void view(const char *label, uint64_t address, uint64_t size)
{
    send((dc_event){DC_EVENT_ALLOCATE, .label = label, .address = address, .number = size});
}

/* Device 2 is given this address in 1,128 bytes at 4096, which device 1 owns. */
static dc_work argument(uint64_t address)
{
    return (dc_work){DC_WORK_ARGUMENT, .ordinal = 2, .address = address,
                     .base = 4096,     .size = 1128, .peer = 1};
}

static uint64_t raised_by(dc_work work, dc_rule rule)
{
    uint64_t before = check.totals.raised[rule];
    did(work);
    return check.totals.raised[rule] - before;
}

#define IS_FOREIGN(work) raised_by(work, DC_RULE_FOREIGN_MEMORY)

Test(foreign_memory, names_the_kernel_the_view_and_both_devices)
{
    start("4.6.01");
    view("old", 4096, 8);
    view("temporary", 4096, 1000);
    uint64_t handle = begin(DC_CALL_FOR, "rotate", 0x02040002);
    did(argument(4224));
    end(DC_CALL_FOR, handle);
    send((dc_event){DC_EVENT_DEALLOCATE, .address = 4096});
    did(argument(4224));
    view("within", 4224, 8);
    did(argument(4224));
    EXPECT_VERDICT("foreign-memory 1 02040002; foreign-memory 1 00000000; "
                   "foreign-memory 1 00000000");
    const dc_finding *found = first(DC_RULE_FOREIGN_MEMORY);
    cr_expect(found->ordinal == 2 && found->owner == 1 && found->type == DC_TYPE_CUDA);
    cr_expect(!strcmp(found->label.text, "rotate") && !strcmp(found->view.text, "temporary"));
    cr_expect(found[1].call == DC_CALL_LAUNCH && !*found[1].view.text);
    cr_expect_str_eq(found[2].view.text, "within");
}

Test(foreign_memory, is_quiet_for_a_peer_only_while_and_where_it_is_enabled)
{
    start("4.6.01");
    did((dc_work){DC_WORK_PEER_ON, .ordinal = 1, .peer = 2});
    did((dc_work){DC_WORK_PEER_ON, .ordinal = 2, .peer = 3});
    did((dc_work){DC_WORK_PEER_ON, .ordinal = 3, .peer = 1});
    did((dc_work){DC_WORK_PEER_ON, DC_TYPE_HIP, .ordinal = 2, .peer = 1});
    cr_expect(IS_FOREIGN(argument(4224)));
    did((dc_work){DC_WORK_PEER_ON, .ordinal = 2, .peer = 1});
    did((dc_work){DC_WORK_PEER_ON, .ordinal = 2, .peer = 1, .by_tool = true});
    cr_expect(!IS_FOREIGN(argument(4224)));
    did((dc_work){DC_WORK_PEER_OFF, .ordinal = 2, .peer = 1});
    cr_expect(IS_FOREIGN(argument(4224)));
    dc_work of_another_owner = argument(4224);
    of_another_owner.peer = 0;
    did(of_another_owner);
    cr_expect_eq(check.findings.count[DC_RULE_FOREIGN_MEMORY], 2);
}

Test(foreign_memory, is_quiet_for_memory_that_all_reach_and_for_a_views_header)
{
    start("4.6.01");
    dc_work own = argument(4224), managed = own, pinned = own, by_tool = own;
    own.peer = 2;
    managed.memory = DC_MEMORY_MANAGED;
    pinned.memory = DC_MEMORY_PINNED;
    by_tool.by_tool = true;
    cr_expect(!IS_FOREIGN(own) && !IS_FOREIGN(managed) && !IS_FOREIGN(pinned) &&
              !IS_FOREIGN(by_tool));
    view("has a header", 4096, 1000);
    cr_expect(!IS_FOREIGN(argument(4223)) && IS_FOREIGN(argument(4224)));
    view("has none", 4096, 1001);
    cr_expect(IS_FOREIGN(argument(4096)));
}

Test(foreign_memory, past_the_limit_of_views_only_the_label_is_lost)
{
    start("4.6.01");
    for (uint64_t i = 0; i < DC_MAP_MAX; i++)
        dc_map_add(&check.view_map, 8192 + i);
    view("one more", 4096, 1000);
    cr_expect(IS_FOREIGN(argument(4224)) && !*first(DC_RULE_FOREIGN_MEMORY)->view.text);
}

Test(work, of_a_new_kind_is_no_wait)
{
    for (dc_work_kind kind = DC_WORK_COPY; kind < DC_WORK_LIMIT; kind++) {
        start("4.6.01");
        kernel_on(0x02000002, 0, 14);
        uint64_t handle = begin(DC_CALL_FENCE, "f", 0x02000002);
        cuda(DC_WORK_STREAM_WAIT, 0, 13);
        cuda(kind, 0, 14);
        end(DC_CALL_FENCE, handle);
        send((dc_event){.kind = DC_EVENT_LIMIT});
        EXPECT_VERDICT("stream-mismatch 1 02000002");
    }
}

Test(work, is_counted_by_runtime_and_device)
{
    start("4.6.01");
    const dc_runtime_work *hip = &check.runtimes[DC_TYPE_HIP];
    did((dc_work){DC_WORK_LAUNCH, DC_TYPE_HIP, .ordinal = 255});
    did((dc_work){DC_WORK_LAUNCH, DC_TYPE_HIP, .ordinal = 255, .beneath = true});
    did((dc_work){DC_WORK_LAUNCH, DC_TYPE_HIP, .ordinal = 256});
    did((dc_work){DC_WORK_LAUNCH, DC_TYPE_HIP, .ordinal = 4, .by_tool = true});
    did((dc_work){DC_WORK_MEMSET, DC_TYPE_HIP, .ordinal = 1});
    did((dc_work){DC_WORK_LAUNCH, DC_RUNTIME_TYPES, .ordinal = 4});
    did((dc_work){DC_WORK_ALLOCATE, DC_TYPE_HIP, .ordinal = 2});
    did((dc_work){DC_WORK_ALLOCATE, DC_TYPE_HIP, .ordinal = 256});
    did((dc_work){DC_WORK_ALLOCATE, DC_TYPE_HIP, .ordinal = 3, .memory = DC_MEMORY_MANAGED});
    did((dc_work){DC_WORK_DEVICE_WAIT, DC_TYPE_HIP, .ordinal = 256});
    cr_expect(hip->launches[255] == 2 && hip->worked[1] && !hip->launches[1] && !hip->worked[4]);
    cr_expect(hip->has_memory[2] && !hip->has_memory[3] && !hip->has_memory[0] &&
              !hip->launches[0]);
    cr_expect(check.totals.launches == 2 && !check.totals.worked[4] && hip[1].home == DC_NONE);
    cr_expect(!check.runtimes[DC_TYPE_CUDA].worked[1]);
}

Test(work, a_wait_allocates_nothing_and_an_allocation_ends_no_peer_access)
{
    start("4.6.01");
    did((dc_work){DC_WORK_PEER_ON, .ordinal = 2, .peer = 0});
    did((dc_work){DC_WORK_STREAM_WAIT, .ordinal = 2});
    cr_expect(!check.runtimes[DC_TYPE_CUDA].has_memory[2]);
    did((dc_work){DC_WORK_ALLOCATE, .ordinal = 2});
    dc_work of_device_0 = argument(4224);
    of_device_0.peer = 0;
    cr_expect(!IS_FOREIGN(of_device_0));
}

Test(work, of_one_runtime_is_no_wait_in_another)
{
    start("4.6.01");
    kernel_on(0x02000002, 0, 14);
    did((dc_work){DC_WORK_STREAM_WAIT, DC_TYPE_HIP, .stream = 14});
    did((dc_work){DC_WORK_DEVICE_WAIT, .type = DC_TYPE_HIP});
    fence_on(0x02000002, 0, 13);
    EXPECT_VERDICT("stream-mismatch 1 02000002");
}

Test(work, is_judged_by_the_witness_of_the_callbacks_backend)
{
    static const struct {
        uint32_t devid;
        dc_work launches[2];
        const char *verdict;
    } rows[] = {
        {0x03020001, {{.type = 2}, {.type = 3, .ordinal = 1}}, ""},
        {0x03020001, {{.type = 3, .ordinal = 1}, {.type = 2}}, ""},
        {0x03020001, {{.type = 2}, {.type = 3}}, "device-mismatch 1 03020001>03000001"},
        {0x03020001, {{.type = 2}, {.type = 2, .ordinal = 1}}, "type-mismatch 1 03020001>02000001"},
        {0x02020001,
         {{.type = 2}, {.type = 2, .ordinal = 1}},
         "device-mismatch 1 02020001>02000001"},
        {0x02020001,
         {{.type = 2, .ordinal = 1}, {.type = 2}},
         "device-mismatch 1 02020001>02000001"},
        {0x02020001, {{.type = 7}, {.type = 2, .unmatched = true}}, ""},
        {0x07020001, {{.type = 2}, {.type = 7}}, "device-mismatch 1 07020001>07000001"},
        {0x07020001,
         {{.type = 7}, {.type = 7, .ordinal = 2}},
         "device-mismatch 1 07020001>07000001"},
        {0x07020001, {{.type = 7}, {.type = 7, .ordinal = 1}}, ""},
        {0x07020001, {{.type = 7, .ordinal = 1}, {.type = 7}}, ""},
        {0x07020001, {{.type = 7, .ordinal = 1}, {.type = 7, .ordinal = 1}}, ""},
        {0x01000001, {{.type = 7}, {.type = 2}}, "type-mismatch 1 01000001>07000001"},
    };
    for (size_t i = 0; i < DC_COUNT(rows); i++) {
        start("4.6.01");
        uint64_t handle = begin(DC_CALL_FOR, "k", rows[i].devid);
        did(rows[i].launches[0]);
        did(rows[i].launches[1]);
        end(DC_CALL_FOR, handle);
        cr_expect_str_eq(verdict(), rows[i].verdict, "row %zu: %s", i, verdict());
        cr_expect_eq(check.totals.witnessed_types[2], i == 4 || i == 5, "row %zu", i);
    }
}

Test(work, tells_where_a_layered_backends_fence_belongs)
{
    start("4.6.01");
    uint64_t handle = begin(DC_CALL_FOR, "k", 0x07040002);
    did((dc_work){DC_WORK_LAUNCH, DC_TYPE_SYCL, .ordinal = 3});
    end(DC_CALL_FOR, handle);
    fence(0x07000002);
    kernel_on(0x02020002, 1, 13);
    kernel(0x02040002);
    fence(0x02000002);
    EXPECT_VERDICT("device-mismatch 1 07040002>07060002; fence-without-device 1 07000002>07060002; "
                   "fence-without-device 1 02000002>02040002");
}

static void forbid_everywhere(void)
{
    start("4.6.01");
    check.options.forbid_default_instance = true;
    send((dc_event){DC_EVENT_START, .number = 20240906});
}

#define IS_FORBIDDEN(...) raised_by((dc_work){__VA_ARGS__}, DC_RULE_DEFAULT_INSTANCE)

Test(default_stream, raw_work_on_it_is_forbidden)
{
    static const dc_call calls[DC_WORK_LIMIT] = {[DC_WORK_LAUNCH] = DC_CALL_LAUNCH,
                                                 [DC_WORK_MEMSET] = DC_CALL_MEMSET,
                                                 [DC_WORK_COPY] = DC_CALL_COPY,
                                                 [DC_WORK_STREAM_WAIT] = DC_CALL_WAIT};
    for (dc_work_kind kind = 0; kind < DC_WORK_LIMIT; kind++) {
        forbid_everywhere();
        cr_expect(!IS_FORBIDDEN(kind, .stream = 0));
        cr_expect_eq(IS_FORBIDDEN(kind, .on_default_stream = true), calls[kind] != 0);
        cr_expect(!calls[kind] || first(DC_RULE_DEFAULT_INSTANCE)->call == calls[kind]);
    }
}

Test(default_stream, that_of_the_default_instance_is_one_too)
{
    forbid_everywhere();
    kernel_on(0x02000002, 0, 14);
    uint64_t fill = begin(DC_CALL_FOR, "via memset", 0x02000001);
    cuda(DC_WORK_MEMSET, 0, 7);
    end(DC_CALL_FOR, fill);
    fence_on(0x02000001, 0, 0);
    fence_on(0x02000001, 0, 13);
    fence_on(0x02000001, 0, 14);
    cr_expect(IS_FORBIDDEN(DC_WORK_COPY, .stream = 13) &&
              !IS_FORBIDDEN(DC_WORK_COPY, .stream = 14));
}

Test(default_stream, is_allowed_where_the_program_has_no_say)
{
    forbid_everywhere();
    cr_expect(!IS_FORBIDDEN(DC_WORK_COPY, .on_default_stream = true, .by_tool = true));
    cr_expect(!IS_FORBIDDEN(DC_WORK_COPY, .on_default_stream = true, .unmatched = true));
    uint64_t handle = begin(DC_CALL_REDUCE, "r", 0x02000002);
    cr_expect(!IS_FORBIDDEN(DC_WORK_MEMSET, .on_default_stream = true));
    end(DC_CALL_REDUCE, handle);
    check.options.forbidden_region = "solve";
    cr_expect(!IS_FORBIDDEN(DC_WORK_COPY, .on_default_stream = true));
    push("solve");
    send((dc_event){.kind = DC_EVENT_FINALIZE});
    cr_expect(!IS_FORBIDDEN(DC_WORK_COPY, .on_default_stream = true));
}

/* The calls are those of ref/vectors/recordings/kokkos-4.7.99-foreign-memory.trace. */
Test(default_stream, making_an_instance_may_clear_its_scratch_memory_there)
{
    forbid_everywhere();
    view("Kokkos::InternalScratchSpace", 4096, 8);
    did((dc_work){.kind = DC_WORK_ALLOCATE});
    cr_expect(!IS_FORBIDDEN(DC_WORK_MEMSET, .on_default_stream = true));
    cr_expect(IS_FORBIDDEN(DC_WORK_MEMSET, .on_default_stream = true));
    view("Kokkos::InternalScratchFlags", 4096, 8);
    cr_expect(IS_FORBIDDEN(DC_WORK_COPY, .on_default_stream = true));
    view("Kokkos::InternalScratcH", 4096, 8);
    cr_expect(IS_FORBIDDEN(DC_WORK_MEMSET, .on_default_stream = true));
    view(NULL, 4096, 8);
    uint64_t handle = begin(DC_CALL_REDUCE, "r", 0x02000002);
    view("Kokkos::InternalScratchSpace", 4096, 8);
    cr_expect(!thread.sets_up_instance);
    end(DC_CALL_REDUCE, handle);
}

static void named_fence(const char *label, uint32_t devid)
{
    end(DC_CALL_FENCE, begin(DC_CALL_FENCE, label, devid));
}

Test(deep_copy, without_an_instance_is_one_finding)
{
    static const char label[] = "Kokkos::deep_copy: copy between contiguous views";
    forbid_everywhere();
    for (int i = 0; i < 2; i++) {
        send((dc_event){DC_EVENT_BEGIN_DEEP_COPY, .label = "a", .value = "b"});
        named_fence(label, 0x02000002);
        named_fence("the program's own", 0x02000000);
        cr_expect_eq(check.totals.raised[DC_RULE_DEFAULT_INSTANCE], (uint64_t)i);
        named_fence(label, 0x02000000);
        cr_expect_eq(check.totals.raised[DC_RULE_DEFAULT_INSTANCE], (uint64_t)i + 1);
        did((dc_work){DC_WORK_COPY, .on_default_stream = true});
        named_fence(label, 0x02000000);
        send((dc_event){.kind = DC_EVENT_END_DEEP_COPY});
    }
    send((dc_event){DC_EVENT_BEGIN_DEEP_COPY, .label = "a", .value = "c"});
    did((dc_work){DC_WORK_COPY, .on_default_stream = true});
    send((dc_event){.kind = DC_EVENT_END_DEEP_COPY});
    named_fence(label, 0x02000000);
    EXPECT_VERDICT("default-instance 2 00000000; default-instance 1 00000000");
    const dc_finding *found = first(DC_RULE_DEFAULT_INSTANCE);
    cr_expect(found[1].call == DC_CALL_DEEP_COPY && !strcmp(found->label.text, "a") &&
              !strcmp(found->view.text, "b"));
}

Test(regions, a_pattern_has_only_the_star)
{
    static const struct {
        const char *pattern, *name;
        bool matches;
    } rows[] = {{"a", "a", true},    {"a", "ab", false},       {"ab", "a", false},
                {"*", "", true},     {"a**", "a", true},       {"*b", "bab", true},
                {"*b", "ba", false}, {"a*b*c", "abbac", true}, {"*ab", "aab", true},
                {"a?", "ab", false}, {"[a]\\", "[a]\\", true}, {"a*a", "a", false}};
    for (size_t i = 0; i < DC_COUNT(rows); i++) {
        forbid_everywhere();
        check.options.forbidden_patterns = (const char *[]){rows[i].pattern, "other", "*"};
        check.options.forbidden_pattern_count = 2;
        push(rows[i].name);
        kernel(1);
        pop();
        kernel(1);
        cr_expect_eq(check.totals.raised[DC_RULE_DEFAULT_INSTANCE], rows[i].matches, "row %zu", i);
        cr_expect(check.totals.entered_patterns[0] == rows[i].matches &&
                  !check.totals.entered_patterns[1]);
    }
}

Test(regions, any_of_several_patterns_forbids)
{
    forbid_everywhere();
    check.options.forbidden_patterns = (const char *[]){"a", "b"};
    check.options.forbidden_pattern_count = 2;
    push("b");
    kernel(1);
    EXPECT_VERDICT("default-instance 1 00000001");
    cr_expect(!check.totals.entered_patterns[0] && check.totals.entered_patterns[1]);
}
