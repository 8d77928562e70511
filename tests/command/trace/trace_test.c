/* Traces of real Kokkos on a real GPU, judged again; and traces that are cut or damaged. */
#include <criterion/criterion.h>
#include <stdio.h>
#include <sys/stat.h>

#include "src/command/trace/trace.h"

static dc_check check;

/* Expects the rules that fire, as a set of bits. */
static void judge_recording(const char *name, uint64_t expected)
{
    char path[128];
    snprintf(path, sizeof path, "ref/vectors/recordings/kokkos-%s.trace", name);
    dc_trace_outcome outcome = dc_trace_judge(path, &check, NULL, NULL);
    cr_assert_eq(outcome.state, DC_TRACE_WHOLE, "%s", outcome.problem);
    for (dc_rule rule = 0; rule < DC_RULE_LIMIT; rule++)
        cr_expect_eq(check.findings.count[rule] > 0, expected >> rule & 1, "%s", dc_rules[rule].id);
    cr_expect_eq(check.totals.witnessed, 10); /* all kernels but the empty range */
}

Test(recordings, kokkos_4_6_01_on_device_0_is_clean)
{
    judge_recording("4.6.01-gpu0", 0);
}

Test(recordings, kokkos_4_6_01_on_device_3_loses_the_device_in_its_fences)
{
    judge_recording("4.6.01-virtual3", 1u << DC_RULE_FENCE_WITHOUT_DEVICE);
    cr_expect_eq(check.findings.of[DC_RULE_FENCE_WITHOUT_DEVICE][0].reported, 0x02000001);
    cr_expect_eq(check.findings.of[DC_RULE_FENCE_WITHOUT_DEVICE][0].expected, 0x02060001);
}

Test(recordings, kokkos_3_6_00_puts_the_type_in_the_device_field)
{
    judge_recording("3.6.00-gpu0", 1u << DC_RULE_TYPE_IN_DEVICE_FIELD);
}

Test(recordings, kokkos_3_6_00_on_device_3_also_names_no_device)
{
    judge_recording("3.6.00-virtual3",
                    1u << DC_RULE_TYPE_IN_DEVICE_FIELD | 1u << DC_RULE_KERNEL_WITHOUT_DEVICE);
    cr_expect_eq(check.findings.of[DC_RULE_KERNEL_WITHOUT_DEVICE][0].expected, 0x02060001);
}

/* On virtual GPUs: functors of four sizes and a graph, each given its own View and then another
 * device's. */
Test(recordings, kokkos_4_7_99_hands_five_launches_a_view_of_another_device)
{
    static const char *const labels[] = {"bad local", "bad 2k", "bad 8k", "bad global", ""};
    static const char path[] = "ref/vectors/recordings/kokkos-4.7.99-foreign-memory.trace";
    cr_assert_eq(dc_trace_judge(path, &check, NULL, NULL).state, DC_TRACE_WHOLE);
    cr_assert_eq(check.totals.raised[DC_RULE_FOREIGN_MEMORY], DC_COUNT(labels));
    for (size_t i = 0; i < DC_COUNT(labels); i++) {
        const dc_finding *found = &check.findings.of[DC_RULE_FOREIGN_MEMORY][i];
        cr_expect_str_eq(found->label.text, labels[i]);
        cr_expect(found->ordinal == 2 && found->owner == 1 && !strcmp(found->view.text, "home"));
    }
}

static const char *scratch_path(void)
{
    static char path[4096];
    snprintf(path, sizeof path, "%s/%s", getenv("TEST_TMPDIR"), criterion_current_test->name);
    return path;
}

static dc_trace_outcome judge_text(const char *text, dc_trace_visitor *visit, void *context)
{
    FILE *file = fopen(scratch_path(), "w");
    for (; *text; text++)
        fputc(*text == '\'' ? '"' : *text, file);
    fclose(file);
    return dc_trace_judge(scratch_path(), &check, visit, context);
}

#define HEAD "{'event':'trace','format':1}\n"
#define BEGIN "{'event':'begin','call':'for','devid':1,'handle':7}\n"
#define TAIL(events) "{'event':'trace-end','events':" #events ",'whole':true}\n"

Test(trace, says_how_much_of_it_there_is)
{
    static const struct {
        const char *text;
        dc_trace_state state;
        uint64_t events;
        const char *problem;
    } rows[] = {
        {HEAD BEGIN TAIL(1), DC_TRACE_WHOLE, 1, ""},
        {"\xEF\xBB\xBF{'event':'trace','format':1}\r\n\r\n" TAIL(0), DC_TRACE_WHOLE, 0, ""},
        {HEAD TAIL(0) BEGIN TAIL(1), DC_TRACE_WHOLE, 1, ""},
        {"", DC_TRACE_CUT, 0, "stops before"},
        {HEAD TAIL(0) BEGIN, DC_TRACE_CUT, 1, "stops before"},
        {HEAD BEGIN "{'event':'e", DC_TRACE_CUT, 1, "stops before"},
        {HEAD "{'event':'trace-end','events':0,'whole':false}\n", DC_TRACE_CUT, 0, "its limit"},
        {HEAD TAIL(1), DC_TRACE_DAMAGED, 0, "line 2, \"events\""},
        {HEAD "{'event':'e\n" BEGIN, DC_TRACE_DAMAGED, 0, "line 2 is not JSON"},
        {BEGIN, DC_TRACE_DAMAGED, 0, "line 1, \"event\""},
        {"{'event':'trace','format':2}\n", DC_TRACE_DAMAGED, 0, "\"format\""},
        {HEAD "{'event':'begun'}\n", DC_TRACE_DAMAGED, 0, "\"event\""},
        {HEAD "{'event':'begin','call':'wait'}\n", DC_TRACE_DAMAGED, 0, "\"call\""},
        {HEAD "{'event':'work','kind':'launch','type':-2}\n", DC_TRACE_DAMAGED, 0, "\"type\""},
        {HEAD "{'event':'exit','thread':99999999}\n", DC_TRACE_DAMAGED, 0, "\"thread\""},
    };
    for (size_t i = 0; i < DC_COUNT(rows); i++) {
        dc_trace_outcome outcome = judge_text(rows[i].text, NULL, NULL);
        cr_expect(outcome.state == rows[i].state && outcome.events == rows[i].events &&
                      strstr(outcome.problem, rows[i].problem),
                  "row %zu: %d, %s", i, outcome.state, outcome.problem);
    }
}

Test(trace, that_is_no_file_is_refused_without_waiting, .timeout = 30)
{
    cr_expect(strstr(dc_trace_judge(scratch_path(), &check, NULL, NULL).problem, "No such file"));
    mkfifo(scratch_path(), 0600);
    cr_expect(strstr(dc_trace_judge(scratch_path(), &check, NULL, NULL).problem, "not a regular"));
}

static void add_thread(void *sum, uint32_t thread, const dc_event *event)
{
    *(uint32_t *)sum += event->kind == DC_EVENT_BEGIN ? thread : 0;
}

Test(trace, keeps_the_options_the_threads_and_the_sites_of_its_run)
{
    uint32_t threads = 0;
    judge_text("{'event':'trace','format':1,'forbid_default_instance':true,"
               "'forbidden_patterns':['s*']}\n"
               "{'event':'push-region','thread':3,'label':'solve'}\n" BEGIN
               "{'event':'begin','thread':3,'call':'for','devid':1,'handle':8,'site':5}\n"
               "{'event':'end','call':'for','handle':32768}\n"
               "{'event':'end','call':'for','handle':8}\n"
               "{'event':'exit'}\n",
               add_thread, &threads);
    const dc_finding *found = check.findings.of[DC_RULE_DEFAULT_INSTANCE];
    cr_expect(threads == 3 && found->count == 1 && found->site == 5);
    cr_expect_str_eq(found->region.text, "solve");
    cr_expect_eq(check.totals.raised[DC_RULE_UNPAIRED_EVENT], 2); /* no 32768 began; 7 is open */
}
