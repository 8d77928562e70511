/* The verdict and the exit status of every command that judges. All pure. */
#ifndef DC_REF_VERDICT_H
#define DC_REF_VERDICT_H

#include <stddef.h>

#include "ref/rules.h"

typedef enum {
    DC_EXIT_CLEAN = 0,
    DC_EXIT_FOUND = 1,
    DC_EXIT_USAGE = 2,
    DC_EXIT_UNCHECKED = 3,
    DC_EXIT_PROGRAM_FAILED = 4,
} dc_exit;

/* --strict, --allow, --deny and --require. */
typedef struct {
    bool strict, requires_witness;
    bool allowed[DC_RULE_LIMIT], denied[DC_RULE_LIMIT], required[DC_RULE_LIMIT];
} dc_leniency;

/* Whether the user asked for the rule by name, so that it must be checked. */
bool dc_verdict_asks_for(const dc_leniency *leniency, dc_rule rule);

/* The severity of a finding once --deny has been applied. */
dc_severity dc_verdict_severity(const dc_leniency *leniency, dc_rule rule, dc_severity found);

/* What a command found, less what was allowed or suppressed. */
typedef struct {
    size_t errors, warnings;
    bool unchecked[DC_RULE_LIMIT];
    bool is_partial;        /* nothing was checked, or something was lost */
    bool has_unmet_request; /* other than for a rule: a witness or a region */
    bool has_program_failed;
} dc_verdict_tally;

typedef enum {
    DC_VERDICT_CLEAN,
    DC_VERDICT_FINDINGS,
    DC_VERDICT_UNCHECKED
} dc_verdict_word;

typedef struct {
    dc_verdict_word word;
    dc_exit status;
    dc_exit own_status;     /* as it would be if the program had not failed */
    bool has_unmet_request; /* something that was asked for by name was not checked */
} dc_conclusion;

dc_conclusion dc_verdict_judge(const dc_leniency *leniency, const dc_verdict_tally *tally);

/* The exit status under `run --error-exitcode`; DC_NONE for the command's own. */
int dc_verdict_wrapper_status(const dc_conclusion *conclusion, int error_exitcode);

#endif
