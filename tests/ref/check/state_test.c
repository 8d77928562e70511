/* What the checker keeps: counts, limits, labels and repairs. */
#include <stdio.h>

#include "tests/ref/check/script.h"

Test(findings, repeats_are_counted_and_are_news_when_they_double)
{
    start("3.6.00");
    for (unsigned count = 1; count <= 40; count++) {
        kernel(0x00040001);
        cr_expect_eq(take_news(), (count & (count - 1)) == 0, "at %u", count);
    }
    EXPECT_VERDICT("type-in-device-field 40 00040001>02000001");
}

Test(findings, a_new_one_is_news)
{
    start("4.6.01");
    kernel(0x06FE0001);
    cr_expect(take_news());
}

Test(findings, differ_by_what_was_expected_and_by_cause)
{
    start("4.6.01");
    kernel_on(0x02000001, 1, 13);
    kernel_on(0x02000001, 2, 13);
    end(DC_CALL_FOR, 5);
    begin(DC_CALL_FOR, "", 0);
    EXPECT_VERDICT("device-mismatch 1 02000001>02020001; device-mismatch 1 02000001>02040001; "
                   "unpaired-event 1 00000000; unpaired-event 1 00000000");
}

Test(findings, past_the_limit_one_counts_all_others)
{
    start("3.6.00");
    for (int i = 0; i < 400; i++) {
        char label[16];
        snprintf(label, sizeof label, "k%d", i % 200);
        end(DC_CALL_FOR, begin(DC_CALL_FOR, label, 0x00040001));
    }
    const dc_finding *found = first(DC_RULE_TYPE_IN_DEVICE_FIELD);
    cr_expect_eq(check.findings.count[DC_RULE_TYPE_IN_DEVICE_FIELD], 129);
    cr_expect(found[127].count == 2 && found[128].count == 144);
    cr_expect(!dc_findings_may_have(&check.findings, DC_RULE_TYPE_IN_DEVICE_FIELD, "k128", 4));
}

Test(labels, are_cut_between_characters)
{
    static const struct {
        size_t plain;
        const char *tail;
        size_t kept;
    } rows[] = {{200, "", 200},
                {200, "y", 200},
                {199, "\xC3\xA9", 199},
                {198, "\xC3\xA9y", 200},
                {197, "\xF0\x9F\x9A\x80", 197},
                {190, "\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80", 197}};
    for (size_t i = 0; i < DC_COUNT(rows); i++) {
        char text[256], expected[256];
        dc_label label;
        memset(&label, 'z', sizeof label);
        snprintf(text, sizeof text, "%*s%s", (int)rows[i].plain, "", rows[i].tail);
        snprintf(expected, sizeof expected, "%.*s%s", (int)rows[i].kept, text, i ? "..." : "");
        dc_label_set(&label, text);
        cr_expect_str_eq(label.text, expected, "row %zu", i);
        cr_expect(i > 0 || label.text[201] == 'z');
    }
}

Test(memory, region_names_stay_within_their_room)
{
    dc_label names[DC_REGION_NAMES + 1] = {0};
    start("4.6.01");
    thread.regions = names;
    for (size_t i = 0; i < DC_COUNT(names); i++)
        push("r");
    cr_expect_str_empty(names[DC_REGION_NAMES].text);
    for (size_t i = 0; i < DC_COUNT(names); i++)
        pop();
    cr_expect_eq(thread.depth, 0);
}

Test(limits, callbacks_past_the_last_slot_are_unseen_and_not_unpaired)
{
    static uint64_t handles[32768];
    dc_thread own = {0};
    start("4.6.01");
    for (size_t i = 0; i < DC_COUNT(handles); i++)
        handles[i] = dc_check_event(&check, &own, &(dc_event){DC_EVENT_BEGIN, .devid = 1});
    cr_expect(!check.totals.too_many_open);
    cr_expect_eq(begin(DC_CALL_FOR, "one more", 1), DC_UNTRACKED);
    cr_expect(check.totals.too_many_open);
    end(DC_CALL_FOR, DC_UNTRACKED);
    for (size_t i = 0; i < DC_COUNT(handles); i++)
        dc_check_event(&check, &own, &(dc_event){DC_EVENT_END, .handle = handles[i]});
    uint64_t a = begin(DC_CALL_FOR, "a", 1), b = begin(DC_CALL_FOR, "b", 1);
    end(DC_CALL_FOR, a);
    end(DC_CALL_FOR, b);
    EXPECT_VERDICT("");
    end(DC_CALL_FOR, 5);
    EXPECT_VERDICT("unpaired-event 1 00000000");
}

Test(totals, say_what_ran_where_and_each_new_fact_is_news)
{
    start("4.6.01");
    cr_expect(!take_news());
    fence(0x03000001);
    cr_expect(take_news() && !check.totals.types[3]);
    kernel(0x02060001);
    kernel(0x01000001);
    fence(0x020A0007);
    cr_expect(take_news());
    kernel(0x02060001);
    cr_expect(!take_news());
    kernel_on(0x02060001, 3, 13);
    cr_expect(take_news());
    fence_on(0x02060001, 3, 13);
    cr_expect(take_news() && check.totals.compared_streams && check.totals.fenced_off_device_0);
    const dc_totals *totals = &check.totals;
    cr_expect(totals->begun[DC_CALL_FOR] == 4 && totals->begun[DC_CALL_FENCE] == 3);
    cr_expect(totals->types[1] && totals->types[2] && totals->witnessed == 1);
    cr_expect(totals->stated[3] && !totals->stated[0] && !totals->stated[5] && totals->worked[3]);
    const dc_instance *cuda_1 = &check.instances[1];
    cr_expect(cuda_1->type == 2 && cuda_1->number == 1 && cuda_1->device == 3);
    cr_expect(cuda_1->ordinal == 3 && cuda_1->stream == 13);
    cr_expect(cuda_1->begun[DC_CALL_FOR] == 3 && cuda_1->begun[DC_CALL_FENCE] == 1);
    cr_expect_eq(check.instances[3].device, DC_NONE);
}

Test(totals, a_release_with_no_device_states_none)
{
    start("3.5");
    kernel_on(0x02000001, 0, 7);
    fence_on(0x02000001, 2, 7);
    cr_expect(!check.totals.stated[0] && check.instances[0].device == DC_NONE);
    cr_expect_eq(check.instances[0].ordinal, 0);
}

Test(fork, the_child_forgets_and_may_leave_the_parents_callbacks_open)
{
    start("4.6.01");
    kernel(0x06FE0001);
    kernel(0x02060001);
    begin(DC_CALL_FOR, "another thread's", 1);
    begin(DC_CALL_SCAN, "a third thread's", 1);
    uint64_t mine = begin(DC_CALL_FENCE, "f", 0x02000001);
    dc_check_disinherit(&check);
    end(DC_CALL_FENCE, mine);
    kernel(0x02060001);
    EXPECT_VERDICT("");
    cr_expect(check.totals.events == 3 && check.instance_count == 1);
}

Test(repair, gives_a_fence_its_instances_device)
{
    start("4.6.01");
    cr_expect_eq(dc_check_repair(&check, DC_CALL_FENCE, 0x02000001), 0x02000001);
    check.options.home_ordinal = 3;
    fence(0x02000001);
    cr_expect_eq(dc_check_repair(&check, DC_CALL_FENCE, 0x02000001), 0x02060001);
    cr_expect_eq(dc_check_repair(&check, DC_CALL_FENCE, 0x03000001), 0x03060001);
    cr_expect_eq(dc_check_repair(&check, DC_CALL_FENCE, 0x01000001), 0x01000001);
    cr_expect_eq(dc_check_repair(&check, DC_CALL_FENCE, 0x02000002), 0x02000002);
    fence_on(0x02000002, 1, 14);
    cr_expect_eq(dc_check_repair(&check, DC_CALL_FENCE, 0x02000002), 0x02020002);
    kernel(0x02040002);
    cr_expect_eq(dc_check_repair(&check, DC_CALL_FENCE, 0x02000002), 0x02040002);
    cr_expect_eq(dc_check_repair(&check, DC_CALL_FENCE, 0x02000000), 0x02000000);
    cr_expect_eq(dc_check_repair(&check, DC_CALL_FOR, 0x02000002), 0x02000002);
}

Test(repair, puts_every_instance_on_the_one_device_before_4_3)
{
    static const struct {
        const char *release;
        dc_call call;
        uint32_t sent, repaired;
    } rows[] = {{"3.6.00", DC_CALL_FOR, 0x00040002, 0x02060002},
                {"3.6.00", DC_CALL_FENCE, 0x0103FFFF, 0x02FFFFFF},
                {"4.2.99", DC_CALL_FENCE, 0x02000002, 0x02060002},
                {"4.3.00", DC_CALL_FENCE, 0x02000002, 0x02000002}};
    for (size_t i = 0; i < DC_COUNT(rows); i++) {
        start(rows[i].release);
        check.options.home_ordinal = 3;
        cr_expect_eq(dc_check_repair(&check, rows[i].call, rows[i].sent), rows[i].repaired);
    }
}
