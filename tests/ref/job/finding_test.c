/* Which findings say the same, and which predictions can be compared. */
#include "ref/job/predicted.h"
#include "tests/ref/job/jobs.h"

static int order_of(dc_job_finding a, dc_job_finding b)
{
    int order = dc_job_compare_findings(&a, &b), reverse = dc_job_compare_findings(&b, &a);
    cr_expect_eq(DC_COMPARE(order, 0), DC_COMPARE(0, reverse));
    return DC_COMPARE(order, 0);
}

Test(finding, of_placement_differ_in_what_they_say_and_not_in_who_says_it)
{
    static const dc_job_finding later[] = {{.rule = 1},
                                           {.severity = DC_ERROR},
                                           {.is_others = true},
                                           {.reason.why = 1},
                                           {.reason.setting = "A=1"},
                                           {.ordinal = 1},
                                           {.selected = 1},
                                           {.node_gpu = 1},
                                           {.figures.ranks = 1},
                                           {.figures.gpus = 1},
                                           {.figures.idle = 1},
                                           {.figures.threads = 1},
                                           {.figures.cpus = 1},
                                           {.figures.local_ranks = 1},
                                           {.figures.through_mps = true}};
    for (size_t i = 0; i < DC_COUNT(later); i++) {
        cr_expect_eq(order_of((dc_job_finding){0}, later[i]), -1, "row %zu", i);
        dc_job_finding same = later[i];
        same.count = 2;
        same.process = &(dc_job_process){0};
        cr_expect_eq(order_of(same, later[i]), 0, "row %zu", i);
    }
    cr_expect_eq(order_of((dc_job_finding){.is_others = true, .ordinal = 1}, later[2]), 0);
    cr_expect_eq(order_of((dc_job_finding){.reason.setting = "A=2"}, later[4]), 0);
    cr_expect_eq(order_of((dc_job_finding){.reason.setting = "B=1"}, later[4]), 1);
    cr_expect_eq(order_of((dc_job_finding){.reason.setting = "AB=1"}, later[4]), 1);
}

Test(finding, a_defect_of_kokkos_is_one_whatever_the_device_and_the_caller)
{
    static const struct {
        dc_finding call;
        const char *program, *stack;
        int of_warnings, of_errors;
    } rows[] = {{.call.call = 1, .of_warnings = 1, .of_errors = 1},
                {.call.pairing = 1, .of_warnings = 1, .of_errors = 1},
                {.call.reported = 1, .of_warnings = 1, .of_errors = 1},
                {.call.label = {"a"}, .of_warnings = 1, .of_errors = 1},
                {.call.region = {"a"}, .of_warnings = 1, .of_errors = 1},
                {.program = "a", .of_warnings = 1, .of_errors = 1},
                {.call.expected = 1, .of_errors = 1},
                {.call.ordinal = 1, .of_errors = 1},
                {.call.owner = 1, .of_errors = 1},
                {.call.view = {"a"}, .of_errors = 1},
                {.stack = "a", .of_errors = 1},
                {.call.stream = 1}};
    for (size_t i = 0; i < 2 * DC_COUNT(rows); i++) {
        dc_job_finding plain = {.severity = i % 2 ? DC_ERROR : DC_WARNING,
                                .call = &(dc_finding){0}};
        dc_job_finding other = {.severity = plain.severity,
                                .call = &rows[i / 2].call,
                                .program = rows[i / 2].program,
                                .stack = rows[i / 2].stack};
        cr_expect_eq(order_of(other, plain),
                     i % 2 ? rows[i / 2].of_errors : rows[i / 2].of_warnings, "row %zu", i / 2);
    }
}

Test(order, what_is_not_known_comes_first)
{
    const dc_cpus none = {{0}}, one = {{1}};
    cr_expect(dc_job_compare_texts(NULL, "") < 0 && dc_job_compare_texts("", NULL) > 0);
    cr_expect(dc_job_compare_cpus(NULL, &none) < 0 && dc_job_compare_cpus(&none, NULL) > 0);
    cr_expect(dc_job_compare_cpus(&none, &one) < 0 && !dc_job_compare_cpus(&one, &one));
}

/* A digit is a GPU's number, and after it "t" a tile, "T" one too high, and "o" one of its own. */
static dc_placement predicted(const char *word)
{
    dc_placement placement = {.on = {DC_NONE, DC_NONE, {word, 1}}};
    if (*word == '-' || *word == '?') {
        placement.ordinal = DC_NONE;
        placement.reasons.outcome = *word == '-' ? DC_STOPS : DC_UNDECIDED;
    }
    if (*word >= '0' && *word <= '9')
        placement.on.gpu = *word - '0';
    if (word[1] == 't' || word[1] == 'T')
        placement.on.tile = word[1] == 't' ? 15 : 16;
    placement.own_gpus = word[1] == 'o';
    return placement;
}

Test(predicted, ranks_are_compared_only_if_they_know_their_gpus_alike)
{
    static const struct {
        const char *ranks[3];
        dc_job_naming naming;
    } rows[] = {
        {{"0", "-", "0"}, DC_KNOWN_BY_NUMBER},      {{"-", "-", "-"}, DC_KNOWN_IN_NO_ONE_WAY},
        {{"0", "?", "1"}, DC_KNOWN_IN_NO_ONE_WAY},  {{"0t", "1t", "-"}, DC_KNOWN_BY_TILE},
        {{"0t", "1", "-"}, DC_KNOWN_IN_NO_ONE_WAY}, {{"0T", "-", "-"}, DC_KNOWN_IN_NO_ONE_WAY},
        {{"G", "Go", "G"}, DC_KNOWN_BY_UUID},       {{"G", "M", "G"}, DC_KNOWN_AS_MIG},
        {{"G", "0", "-"}, DC_KNOWN_IN_NO_ONE_WAY},  {{"0", "G", "-"}, DC_KNOWN_IN_NO_ONE_WAY},
        {{"0o", "1o", "2o"}, DC_KNOWN_BY_NUMBER},   {{"0o", "1o", "0o"}, DC_KNOWN_IN_NO_ONE_WAY}};
    for (size_t i = 0; i < DC_COUNT(rows); i++) {
        dc_placement placements[3];
        for (size_t rank = 0; rank < 3; rank++)
            placements[rank] = predicted(rows[i].ranks[rank]);
        cr_expect_eq(dc_job_naming_of(placements, 3), rows[i].naming, "row %zu", i);
    }
}
