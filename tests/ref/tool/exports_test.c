#include "tests/ref/tool/trials.h"

Test(exports, names_and_ends)
{
    static const struct {
        uint64_t exported, misspelt, mangled;
        dc_defect_kind kind;
        uint64_t callbacks;
    } rows[] = {
        {BIT(BEGIN_FOR) | BIT(END_FOR), BIT(END_FOR), BIT(BEGIN_FOR), NO_DEFECT, 0},
        {BIT(BEGIN_FOR) | BIT(BEGIN_FENCE) | BIT(PUSH) | BIT(LAST), 0, 0, NO_DEFECT, 0},
        {BIT(END_FOR), 0, 0, NO_DEFECT, 0},
        {BIT(BEGIN_FOR), BIT(END_FOR) | BIT(LAST), 0, DC_DEFECT_MISSPELT, BIT(END_FOR) | BIT(LAST)},
        {BIT(END_FOR), BIT(BEGIN_FOR), BIT(BEGIN_FOR), DC_DEFECT_MISSPELT, BIT(BEGIN_FOR)},
        {BIT(BEGIN_FOR) | BIT(POP), 0, BIT(END_FOR) | BIT(PUSH), DC_DEFECT_MANGLED,
         BIT(END_FOR) | BIT(PUSH)},
        {BIT(BEGIN_FOR) | BIT(END_REDUCE) | BIT(BEGIN_FENCE) | BIT(PUSH), 0, 0, DC_DEFECT_UNENDED,
         BIT(BEGIN_FOR) | BIT(BEGIN_FENCE) | BIT(PUSH)},
    };
    for (size_t i = 0; i < DC_COUNT(rows); i++) {
        dc_trial trial = sound_trial();
        for (size_t row = 0; row < DC_TRIAL_CALLBACKS; row++) {
            trial.callbacks[row].exported = rows[i].exported & BIT(row);
            trial.callbacks[row].misspelt = rows[i].misspelt & BIT(row);
            trial.callbacks[row].mangled = rows[i].mangled & BIT(row);
        }
        dc_trial_outcome outcome = {.count = 3};
        dc_outcome_judge_exports(&trial, &outcome);
        cr_expect(outcome.checked[DC_RULE_TOOL_EXPORTS]);
        cr_expect_eq(only_kind(outcome), rows[i].kind, "row %zu", i);
        cr_expect_eq(outcome.defects[0].callbacks, rows[i].callbacks, "row %zu", i);
    }
}

Test(exports, internals_matter_only_in_a_chain)
{
    for (int i = 0; i < 4; i++) {
        dc_trial trial = sound_trial();
        trial.exports_internals = i & 1;
        trial.chains = i & 2;
        dc_trial_outcome outcome;
        dc_outcome_judge_exports(&trial, &outcome);
        cr_expect_eq(only_kind(outcome), i == 3 ? DC_DEFECT_INTERNALS : NO_DEFECT);
    }
}
