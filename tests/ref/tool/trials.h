/* A sound trial for the tests to spoil, with a few rows of each role. */
#ifndef TRIALS_H
#define TRIALS_H

#include <criterion/criterion.h>

#include "ref/tool/outcome.h"

enum {
    BEGIN_FOR,
    END_FOR,
    BEGIN_REDUCE,
    END_REDUCE,
    BEGIN_FENCE,
    END_FENCE,
    PUSH,
    POP,
    LAST = DC_TRIAL_CALLBACKS - 1
};

#define BIT(row) ((uint64_t)1 << (row))

static inline dc_trial sound_trial(void)
{
    return (dc_trial){.phase = DC_EXITING,
                      .inside = DC_TRIAL_CALLBACKS,
                      .callbacks = {[BEGIN_FOR].role = DC_ROLE_KERNEL_BEGIN,
                                    [END_FOR].role = DC_ROLE_KERNEL_END,
                                    [BEGIN_REDUCE].role = DC_ROLE_KERNEL_BEGIN,
                                    [END_REDUCE].role = DC_ROLE_KERNEL_END,
                                    [BEGIN_FENCE].role = DC_ROLE_FENCE_BEGIN,
                                    [END_FENCE].role = DC_ROLE_FENCE_END,
                                    [PUSH].role = DC_ROLE_OTHER_BEGIN}};
}

static inline dc_trial_outcome judged(const dc_trial *trial, const dc_trial *control)
{
    dc_trial_outcome outcome;
    memset(&outcome, 1, sizeof outcome);
    dc_outcome_judge(trial, control, &outcome);
    return outcome;
}

#define NO_DEFECT DC_DEFECTS

/* The only defect's kind, or NO_DEFECT. */
static inline dc_defect_kind only_kind(dc_trial_outcome outcome)
{
    cr_assert_leq(outcome.count, 1);
    return outcome.count ? outcome.defects[0].kind : NO_DEFECT;
}

#endif
