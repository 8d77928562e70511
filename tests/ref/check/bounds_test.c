/* The checker's memory is fixed: what gives way, and what callers are told of changes. */
#include "tests/ref/check/script.h"

Test(map, finds_each_entry_of_a_key_and_reuses_the_last_removed)
{
    static dc_map map;
    for (uint32_t i = 0; i < DC_MAP_MAX; i++)
        cr_assert_eq(dc_map_add(&map, i / 2), (int)i);
    cr_expect_eq(dc_map_add(&map, 0), DC_NONE);
    for (int key = 0; key < 100; key++) {
        cr_expect_eq(dc_map_find(&map, key), 2 * key + 1);
        cr_expect_eq(dc_map_find_next(&map, 2 * key + 1), 2 * key);
        cr_expect_eq(dc_map_find_next(&map, 2 * key), DC_NONE);
    }
    dc_map_remove(&map, 0);
    dc_map_remove(&map, 3);
    cr_expect(dc_map_find_next(&map, 1) == DC_NONE && dc_map_find(&map, 1) == 2);
    cr_expect_eq(dc_map_add(&map, UINT64_MAX), 3);
    cr_expect_eq(dc_map_add(&map, UINT64_MAX), 0);
    cr_expect(dc_map_add(&map, 0) == DC_NONE && dc_map_find(&map, UINT64_MAX) == 0);
    for (size_t i = 0; i < DC_MAP_BUCKETS; i++)
        cr_assert_neq(map.first[i], 0, "keys in a row leave bucket %zu empty", i);
}

Test(instances, the_oldest_gives_way_but_the_default_one_stays)
{
    start("4.6.01");
    kernel_on(0x02020001, 1, 1);
    kernel_on(0x02000009, 0, 9);
    fence_on(0x02000009, 0, 1);
    for (uint32_t number = 10; number < 10 + DC_INSTANCES_MAX - 2; number++)
        kernel(0x02020000 + number);
    cr_expect(take_news() && check.findings.count[DC_RULE_STREAM_MISMATCH] == 0);
    kernel(0x02020002);
    cr_expect(check.instance_count == DC_INSTANCES_MAX && check.instances[1].number == 2);
    fence(0x02000001);
    fence(0x0200000A);
    fence(0x02000008);
    kernel(0x02020009);
    cr_expect_null(dc_check_limit(&check, DC_RULE_STREAM_MISMATCH));
    fence(0x0200000A);
    cr_expect(dc_check_limit(&check, DC_RULE_STREAM_MISMATCH) &&
              !dc_check_limit(&check, DC_RULE_DEVICE_MISMATCH));
    EXPECT_VERDICT("stream-mismatch 1 02000009; fence-without-device 1 02000001>02020001; "
                   "fence-without-device 1 0200000a>0202000a");
}

Test(instances, only_the_fence_of_one_that_gave_way_sets_a_limit)
{
    enum {
        NEAR = 48,
        NEWER = 50000
    };
    start("4.6.01");
    for (uint32_t number = 2; number < NEAR; number += 3)
        kernel(0x02000000 + number);
    for (uint32_t number = NEWER; number < NEWER + DC_INSTANCES_MAX; number++)
        kernel(0x02000000 + number);
    for (uint32_t from = 0; from <= DC_INSTANCE_MAX; from += 0x4000) {
        for (uint32_t number = from + 2; number < from + NEAR; number++) {
            check.totals.too_many_instances = false;
            fence(0x02000000 + number);
            cr_expect_eq(check.totals.too_many_instances, number < NEAR && number % 3 == 2, "%u",
                         number);
        }
    }
}

Test(instances, of_different_backends_are_never_one)
{
    start("4.6.01");
    for (uint32_t type = 0; type <= DC_TYPE_MAX; type++)
        kernel(type << DC_TYPE_SHIFT | 2);
    cr_expect_eq(check.instance_count, DC_TYPE_MAX + 1);
}

Test(streams, are_told_apart_by_their_runtime_and_by_every_bit)
{
    start("4.6.01");
    kernel_on(0x02000002, 0, 5);
    cr_expect_null(dc_check_stream_wait(&check, DC_TYPE_HIP, 5));
    for (unsigned bit = 0; bit < 64; bit++) {
        uint64_t other = 5 ^ UINT64_C(1) << bit;
        cr_expect_null(dc_check_stream_wait(&check, DC_TYPE_CUDA, other), "bit %u", bit);
        cr_expect(bit >= 56 || !dc_check_stream_wait(&check, DC_TYPE_HIP, other), "bit %u", bit);
    }
}

Test(streams, one_that_has_given_way_counts_as_waited_for)
{
    start("4.6.01");
    kernel_on(0x02000002, 0, 1);
    kernel_on(0x02000003, 0, 2);
    for (uint64_t stream = 3; stream <= DC_INSTANCES_MAX + 1; stream++)
        kernel_on(0x02000004, 0, stream);
    fence_on(0x02000002, 0, 9999);
    fence_on(0x02000003, 0, 9999);
    kernel_on(0x02000005, 0, 1);
    fence_on(0x02000002, 0, 9999);
    cr_expect_null(dc_check_stream_wait(&check, DC_TYPE_CUDA, 2));
    kernel_on(0x02000006, DC_ORDINALS_MAX, 7);
    fence_on(0x02000006, 0, 9999);
    EXPECT_VERDICT("device-mismatch 1 02000006; stream-mismatch 1 02000003");
}

Test(repair, takes_each_runtimes_own_home)
{
    start("4.5");
    send((dc_event){DC_EVENT_HOME, .work = {.type = DC_RUNTIME_TYPES, .ordinal = 9}});
    send((dc_event){DC_EVENT_HOME, .work = {.type = DC_TYPE_HIP, .ordinal = 2}});
    cr_expect(take_news());
    cr_expect_eq(dc_check_repair(&check, DC_CALL_FENCE, 0x03000002), 0x03040002);
    cr_expect_eq(dc_check_repair(&check, DC_CALL_FENCE, 0x02000001), 0x02000001);
}

static uint64_t count_sites(void *count)
{
    return ++*(uint64_t *)count;
}

static void count_findings(void *count, const dc_finding *finding)
{
    *(uint64_t *)count += finding->count;
}

Test(sites, tell_errors_apart_and_are_asked_for_only_where_they_would)
{
    uint64_t sites = 0;
    start("4.6.01");
    check.options.locate = count_sites;
    check.options.context = &sites;
    kernel(0x00040001);
    kernel(0x00040001);
    cr_expect(sites == 1 && first(DC_RULE_TYPE_IN_DEVICE_FIELD)->count == 2);
    for (int i = 0; i < DC_FINDINGS_PER_RULE; i++)
        kernel(0x06FE0001);
    kernel(0x06FE0002);
    cr_expect_eq(sites, 1 + DC_FINDINGS_PER_RULE);
    kernel(0x06FE0001);
    cr_expect_eq(sites, 2 + DC_FINDINGS_PER_RULE);
    cr_expect_eq(first(DC_RULE_FIELD_OVERFLOW)[DC_FINDINGS_PER_RULE].count, 2);
    cr_expect(dc_findings_may_have(&check.findings, DC_RULE_FIELD_OVERFLOW, "k", 1));
    cr_expect(!dc_findings_may_have(&check.findings, DC_RULE_FIELD_OVERFLOW, "j", 1));
    cr_expect(!dc_findings_may_have(&check.findings, DC_RULE_TYPE_MISMATCH, "k", 1));
}

Test(sites, of_findings_that_are_held_are_those_of_their_calls)
{
    uint64_t told = 0;
    start("4.6.01");
    check.options.on_finding = count_findings;
    check.options.context = &told;
    kernel_on(0x02000002, 0, 14);
    uint64_t handle = begin(DC_CALL_FENCE, "f", 0x02000002);
    cuda(DC_WORK_STREAM_WAIT, 0, 13);
    send((dc_event){DC_EVENT_END, DC_CALL_FENCE, .handle = handle, .site = 5});
    send((dc_event){DC_EVENT_END, DC_CALL_FENCE, .handle = handle, .site = 6});
    begin(DC_CALL_FOR, "k", 1);
    send((dc_event){DC_EVENT_EXIT, .site = 7});
    const dc_finding *unpaired = first(DC_RULE_UNPAIRED_EVENT);
    cr_expect(first(DC_RULE_STREAM_MISMATCH)->site == 5 && unpaired[0].site == 6 &&
              unpaired[1].site == 0 && told == 3);
}

Test(findings, differ_by_any_byte_of_a_label_even_where_keys_agree)
{
    static const char *const labels[] = {"12345678", "12345679", "123456789", "\1\1\2", "\1\2\1"};
    start("3.6.00");
    for (size_t i = 0; i < 2 * DC_COUNT(labels); i++)
        end(DC_CALL_FOR, begin(DC_CALL_FOR, labels[i / 2], 0x00040001));
    cr_expect_eq(check.findings.count[DC_RULE_TYPE_IN_DEVICE_FIELD], DC_COUNT(labels));
    dc_finding *kept = check.findings.of[DC_RULE_TYPE_IN_DEVICE_FIELD], wanted = *kept;
    for (size_t i = 1; i < DC_COUNT(labels); i++)
        cr_expect_neq(check.findings.map.keys[i], check.findings.map.keys[i - 1]);
    kept->label.text[0] = '?';
    cr_expect_eq(dc_findings_find_alike(&check.findings, &wanted), DC_NONE);
}

/* Past a rule's limit, the fast twin counts on this to pass over labels that are not kept. */
Test(findings, a_label_that_differs_in_one_bit_is_known_not_to_be_kept)
{
    char label[] = "Kokkos::View::fill and more";
    unsigned char *bytes = (unsigned char *)label;
    const size_t length = 20;
    dc_finding kept = {.rule = DC_RULE_DEFAULT_INSTANCE};
    memcpy(kept.label.text, label, length);
    start("4.6.01");
    dc_findings_add(&check.findings, &kept);
    cr_expect(dc_findings_may_have(&check.findings, kept.rule, label, length));
    for (size_t bit = 0; bit < 8 * length; bit++) {
        bytes[bit / 8] ^= 1u << bit % 8;
        cr_expect(!dc_findings_may_have(&check.findings, kept.rule, label, length), "%zu", bit);
        bytes[bit / 8] ^= 1u << bit % 8;
    }
}

static bool has_revised(void)
{
    static uint64_t last;
    cr_expect(check.revision >= last);
    bool has_grown = check.revision > last;
    last = check.revision;
    return has_grown;
}

#define EXPECT_REVISES_ONCE(step)                                                                  \
    do {                                                                                           \
        step;                                                                                      \
        cr_expect(has_revised(), #step);                                                           \
        step;                                                                                      \
        cr_expect(!has_revised(), #step " again");                                                 \
    } while (0)

#define EXPECT_REVISES(step)                                                                       \
    do {                                                                                           \
        step;                                                                                      \
        cr_expect(has_revised(), #step);                                                           \
    } while (0)

Test(revision, grows_with_what_is_learnt_and_not_with_repeats)
{
    start("4.6.01");
    check.options.forbidden_region = "solve";
    EXPECT_REVISES_ONCE(fence(0x02000001));
    EXPECT_REVISES_ONCE(kernel_on(0x02020002, 1, 14));
    EXPECT_REVISES_ONCE(kernel_on(0x02000001, 0, 0));
    EXPECT_REVISES_ONCE(fence_on(0x02000001, 0, 13)); /* the default stream */
    EXPECT_REVISES_ONCE(kernel(0x02020001));
    EXPECT_REVISES_ONCE(kernel_on(0x02020001, 1, 0));
    EXPECT_REVISES_ONCE(kernel_on(0x02020001, 1, 14));
    EXPECT_REVISES(fence_on(0x02000002, 1, 13));
    EXPECT_REVISES(fence_on(0x02000002, 1, 13));
    EXPECT_REVISES_ONCE(kernel_on(0x02020002, 1, 14));
    EXPECT_REVISES_ONCE(kernel(0x02020000)); /* the counter of instances has carried */
    EXPECT_REVISES_ONCE(push("solve"));
    pop();
    EXPECT_REVISES_ONCE(pop());
    EXPECT_REVISES(push("solve"));
    EXPECT_REVISES(dc_check_metadata(&check, "Kokkos Version", "4.5"));
    EXPECT_REVISES(dc_check_metadata(&check, "Default Device", "Cuda"));
    EXPECT_REVISES(dc_check_disinherit(&check));
}

Test(revision, grows_when_a_stream_that_gave_way_is_followed_again)
{
    start("4.6.01");
    kernel_on(0x02000002, 0, 1);
    for (uint64_t stream = 2; stream <= DC_INSTANCES_MAX + 1; stream++)
        kernel_on(0x02000003, 0, stream);
    has_revised();
    EXPECT_REVISES_ONCE(kernel_on(0x02000002, 0, 1));
}
