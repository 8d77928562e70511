#include "tests/ref/tool/trials.h"

Test(watch, memory)
{
    static const struct {
        uint32_t rounds;
        uint64_t first;
        int64_t early, late;
        bool checked, leaks;
    } rows[] = {
        {1024, 1, 4096, 5120, true, true},      {1024, 1, 4096, 5119, true, false},
        {1024, 1, 4095, 8192, true, false},     {1023, 1, 4096, 8192, false, false},
        {1024, 0, 4096, 8192, false, false},    {2048, 90000, -8192, 8192, true, false},
        {2048, 90000, 8192, -1, true, false},   {4096, 90000, 8192, 16384, true, true},
        {2048, 90000, 8192, 8192, true, false}, {2048, 90000, 0, 8192, true, false},
    };
    for (size_t i = 0; i < DC_COUNT(rows); i++) {
        dc_trial trial = sound_trial();
        trial.memory[0] = rows[i].first;
        trial.memory[1] = trial.memory[0] + (uint64_t)rows[i].early;
        trial.memory[2] = trial.memory[1] + (uint64_t)rows[i].late;
        trial.memory_rounds = rows[i].rounds;
        cr_expect_not(judged(&trial, NULL).checked[DC_RULE_TOOL_LEAK]);
        trial.watch = DC_WATCH_IDS;
        cr_expect_not(judged(&trial, NULL).checked[DC_RULE_TOOL_LEAK]);
        trial.watch = DC_WATCH_MEMORY;
        dc_trial_outcome outcome = judged(&trial, NULL);
        cr_expect_eq(outcome.checked[DC_RULE_TOOL_LEAK], rows[i].checked, "row %zu", i);
        cr_expect_eq(only_kind(outcome), rows[i].leaks ? DC_DEFECT_GROWTH : NO_DEFECT, "row %zu",
                     i);
        if (rows[i].leaks)
            cr_expect(outcome.defects[0].amount == (uint64_t)rows[i].late &&
                      2 * outcome.defects[0].out_of == rows[i].rounds);
    }
}

Test(watch, json)
{
    dc_trial trial = sound_trial();
    cr_expect_not(judged(&trial, NULL).checked[DC_RULE_TOOL_BAD_OUTPUT]);
    trial.json_files = 1;
    cr_expect(judged(&trial, NULL).checked[DC_RULE_TOOL_BAD_OUTPUT]);
    cr_expect_not(judged(&trial, NULL).checked[DC_RULE_TOOL_RACE]);
}

/* Ten begins: three of a kernel, and seven of a fence. */
static dc_trial racing(dc_trial_ids ids)
{
    dc_trial trial = sound_trial();
    trial.watch = DC_WATCH_IDS;
    trial.threads_race = true;
    trial.ids = ids;
    trial.callbacks[BEGIN_FOR].raised = trial.callbacks[END_FOR].raised = 3;
    trial.callbacks[BEGIN_FENCE].raised = trial.callbacks[PUSH].raised = 7;
    return trial;
}

Test(watch, ids)
{
    static const struct {
        dc_trial_ids together, apart;
        bool asks, races;
    } rows[] = {
        {{5, 14, 1}, {5, 14, 0}, true, true},   {{5, 14, 0}, {5, 14, 0}, false, false},
        {{5, 15, 1}, {5, 14, 0}, false, false}, {{5, 14, 1}, {5, 14, 1}, true, false},
        {{5, 14, 1}, {5, 15, 0}, true, false},
    };
    for (size_t i = 0; i < DC_COUNT(rows); i++) {
        dc_trial trial = racing(rows[i].together), apart = racing(rows[i].apart);
        cr_expect_eq(dc_outcome_control(&trial),
                     rows[i].asks ? DC_CONTROL_THREADS_APART : DC_CONTROL_NONE, "row %zu", i);
        cr_expect_eq(only_kind(judged(&trial, &apart)),
                     rows[i].races ? DC_DEFECT_REPEATED_IDS : NO_DEFECT, "row %zu", i);
        apart.phase = DC_FINALIZING;
        cr_expect_eq(only_kind(judged(&trial, &apart)), NO_DEFECT);
    }
    dc_trial trial = racing(rows[0].together);
    trial.threads_race = false;
    cr_expect_eq(dc_outcome_control(&trial), DC_CONTROL_NONE);
    trial = racing(rows[0].together);
    trial.watch = DC_WATCH_DEVICES;
    cr_expect_eq(dc_outcome_control(&trial), DC_CONTROL_NONE);
    trial = racing(rows[0].together);
    trial.code = 1;
    cr_expect_eq(dc_outcome_control(&trial), DC_CONTROL_NONE);
}

enum {
    WORD = 0x02060001, /* Cuda, device 3 */
    FENCE_WORD = 0x02000000,
    UNCHECKED = -2,
    RIGHT = -1
};

static dc_trial mentioning(const dc_trial_mention mentions[3])
{
    dc_trial trial = sound_trial();
    trial.watch = DC_WATCH_DEVICES;
    trial.is_one_kernel = true;
    trial.devid = WORD;
    trial.device = 3;
    trial.callbacks[BEGIN_FOR].exported = true;
    trial.callbacks[BEGIN_FOR].raised = 1;
    for (; trial.mention_count < 3 && mentions[trial.mention_count].count; trial.mention_count++)
        trial.mentions[trial.mention_count] = mentions[trial.mention_count];
    trial.mentions[trial.mention_count] = (dc_trial_mention){9, false, 5}; /* past the end */
    return trial;
}

Test(watch, devices)
{
    static const struct {
        dc_trial_mention printed[3], anyway[3];
        bool exports_fence, raises_fence;
        int wrong; /* the mention at fault */
    } rows[] = {
        {{{3, false, 1}}, .wrong = RIGHT},
        {{{9, false, 1}}, .wrong = 0},
        {{{2, false, 1}}, .wrong = 0},
        {{{WORD, true, 1}}, .wrong = UNCHECKED},
        {{{WORD + 1, true, 1}}, .wrong = 0},
        {{{3, false, 1}, {WORD, false, 1}}, .wrong = 1},
        {{{7, false, 1}, {WORD, false, 1}, {8, false, 1}}, .wrong = 1},
        {{{7, false, 1}, {WORD + 1, false, 1}}, .wrong = 0},
        {{{7, false, 2}}, {{8, false, 1}, {7, false, 2}}, .wrong = UNCHECKED},
        {{{7, false, 2}}, {{7, false, 3}}, .wrong = UNCHECKED},
        {{{7, false, 2}}, {{7, false, 1}}, .wrong = 0},
        {{{7, false, 2}}, {{7, true, 2}, {8, false, 2}, {6, false, 2}}, .wrong = 0},
        {{{7, true, 2}}, {{7, false, 2}}, .wrong = 0},
        {{{0, false, 1}}, {{0}}, true, true, UNCHECKED},
        {{{1, false, 1}}, {{0}}, true, true, 0},
        {{{0, false, 1}}, {{0}}, true, false, 0},
        {{{0, false, 1}}, {{0}}, false, true, 0},
        {{{FENCE_WORD, true, 1}}, {{0}}, true, true, UNCHECKED},
        {{{FENCE_WORD, false, 1}}, {{0}}, true, true, 0},
        {{{FENCE_WORD + 1, true, 1}}, {{0}}, true, true, 0},
        {{{FENCE_WORD, true, 1}}, .wrong = 0},
    };
    for (size_t i = 0; i < DC_COUNT(rows); i++) {
        dc_trial trial = mentioning(rows[i].printed), without = mentioning(rows[i].anyway);
        trial.callbacks[BEGIN_FENCE].exported = rows[i].exports_fence;
        trial.callbacks[BEGIN_FENCE].raised = rows[i].raises_fence;
        cr_expect_eq(dc_outcome_control(&trial), DC_CONTROL_NO_KERNEL);
        dc_trial_outcome outcome = judged(&trial, &without);
        int wrong = rows[i].wrong;
        cr_expect_eq(outcome.checked[DC_RULE_TOOL_MISDECODES], wrong != UNCHECKED, "row %zu", i);
        cr_expect_eq(only_kind(outcome), wrong < 0 ? NO_DEFECT : DC_DEFECT_WRONG_DEVICE, "row %zu",
                     i);
        if (wrong >= 0)
            cr_expect(outcome.defects[0].mention == (size_t)wrong &&
                          outcome.defects[0].amount == rows[i].printed[wrong].number,
                      "row %zu", i);
    }
    dc_trial trial = mentioning(rows[0].anyway);
    cr_expect_eq(dc_outcome_control(&trial), DC_CONTROL_NONE);
    trial = mentioning(rows[0].printed);
    trial.is_one_kernel = false;
    cr_expect_eq(dc_outcome_control(&trial), DC_CONTROL_NONE);
    trial = mentioning(rows[0].printed);
    trial.watch = DC_WATCH_IDS;
    cr_expect_eq(dc_outcome_control(&trial), DC_CONTROL_NONE);
}

Test(watch, a_fence_in_any_row_explains_a_device_0)
{
    for (size_t row = 0; row < DC_TRIAL_CALLBACKS; row++) {
        dc_trial trial = mentioning((dc_trial_mention[3]){{0, false, 1}}), without = sound_trial();
        trial.callbacks[row] =
            (dc_trial_callback){DC_ROLE_FENCE_BEGIN, .exported = true, .raised = 1};
        cr_expect_eq(only_kind(judged(&trial, &without)), NO_DEFECT, "row %zu", row);
    }
}
