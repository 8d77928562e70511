/* What a trial shows: which rules for tools were checked, and which are broken. All pure. */
#ifndef DC_OUTCOME_H
#define DC_OUTCOME_H

#include "ref/rules.h"
#include "ref/tool/trial.h"

typedef enum {
    DC_DEFECT_SIGNAL,
    DC_DEFECT_STACK_OVERFLOW,
    DC_DEFECT_EXIT,
    DC_DEFECT_EXIT_FOR_FLAG, /* at start-up, because no variable held the list of tools */
    DC_DEFECT_SPIN,
    DC_DEFECT_BLOCK,
    DC_DEFECT_FLOOD,
    DC_DEFECT_MISSPELT,
    DC_DEFECT_MANGLED,
    DC_DEFECT_UNENDED,
    DC_DEFECT_INTERNALS,
    DC_DEFECT_GROWTH,
    DC_DEFECT_REPEATED_IDS,
    DC_DEFECT_RAND,
    DC_DEFECT_LOCALE,
    DC_DEFECT_DIRECTORY,
    DC_DEFECT_HANDLERS,
    DC_DEFECT_WRONG_DEVICE,
    DC_DEFECT_BAD_JSON,
    DC_DEFECT_DROPS_CALLBACKS,
    DC_DEFECT_DROPS_A_KIND,
    DC_DEFECT_DROPS_A_FEW,
    DC_DEFECT_UNPAIRED,
    DC_DEFECTS
} dc_defect_kind;

/* Fields that a kind has no use for are 0. */
typedef struct {
    dc_defect_kind kind;
    dc_rule rule;
    dc_severity severity;
    bool needs_threads;
    int signal, status;
    dc_pair_fault pair_fault;
    dc_trial_phase phase; /* with `callback` and `site`, where the process stopped */
    size_t callback;      /* or the one that is dropped or unpaired */
    uint64_t site;
    uint64_t callbacks;      /* a bit for each that is dropped or wrongly exported */
    uint64_t amount, out_of; /* bytes in so many rounds, or 0 rounds at the limit; kernels lost */
    size_t mention;          /* of the wrong device */
} dc_defect;

/* Why a trial was given up with no blame on the tool. */
typedef enum {
    DC_NOT_ABANDONED,
    DC_ABANDONED_FOR_TIME,
    DC_ABANDONED_FOR_MEMORY,
    DC_ABANDONED_FOR_OUTPUT,
    DC_ABANDONED_AT_START, /* the tool refused to run, as one may that needs MPI or a setting */
} dc_abandonment;

#define DC_OUTCOME_DEFECTS 10

typedef struct {
    dc_defect defects[DC_OUTCOME_DEFECTS]; /* that of the ending comes first */
    size_t count;
    bool checked[DC_RULE_LIMIT];
    dc_abandonment abandoned;
} dc_trial_outcome;

/* A second trial that some judgements compare with. */
typedef enum {
    DC_CONTROL_NONE,
    DC_CONTROL_THREADS_APART, /* the same rounds, one thread after another */
    DC_CONTROL_NO_KERNEL,
} dc_control;

dc_control dc_outcome_control(const dc_trial *trial);

/* `control` is read only if dc_outcome_control() asks for one. */
void dc_outcome_judge(const dc_trial *trial, const dc_trial *control, dc_trial_outcome *out);

/* The rule tool-exports, which needs one trial that loaded the tool. */
void dc_outcome_judge_exports(const dc_trial *trial, dc_trial_outcome *out);

typedef enum {
    DC_UNTRIED_NO_START,
    DC_UNTRIED_NOT_IN_REPLAY,
    DC_UNTRIED_NO_DEVICE_PRINTED,
    DC_UNTRIED_NO_JSON,
    DC_UNTRIED_NO_CHAIN,
    DC_UNTRIED_NO_KERNEL_PASSED,
    DC_UNTRIED_FAILS,
} dc_untried;

/* Why no trial checked a rule. */
dc_untried dc_outcome_why_unchecked(dc_rule rule, bool starts, bool is_replay, bool chains);

/* Whether two defects would be mended by one change, as far as can be told. */
bool dc_defect_same_cause(const dc_defect *a, const dc_defect *b);

/* Whether a simpler scenario that shows `b` still shows `a`, if at another place. */
bool dc_defect_same_symptom(const dc_defect *a, const dc_defect *b);

bool dc_defect_may_be_race(const dc_defect *defect);

/* What a defect amounts to when it does not show on one thread. */
dc_defect dc_defect_as_race(dc_defect defect);

/* For the files of ref/tool. dc_outcome_add() returns the defect, for further fields. */
dc_defect *dc_outcome_add(dc_trial_outcome *outcome, dc_defect_kind kind);
void dc_outcome_judge_pairing(const dc_trial *trial, dc_trial_outcome *outcome);
void dc_outcome_judge_forwarding(const dc_trial *trial, dc_trial_outcome *outcome);

#endif
