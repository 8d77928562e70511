/* What one run of a scenario showed. */
#ifndef DC_OUTCOME_H
#define DC_OUTCOME_H

#include "ref/rules.h"
#include "src/base/text/terminal.h"
#include "src/command/conform/trace.h"

#define DC_STACK_OVERFLOW "a stack overflow" /* a cause */

typedef struct {
    dc_rule rule;
    dc_severity severity;
    char cause[64];  /* with the rule and the extent, what a simpler scenario must still show */
    uint64_t extent; /* such as which callbacks are dropped */
    uint64_t site;   /* with the rule and the cause, tells a known failure from a new one */
    char message[1024];
    char evidence[400]; /* what the tool printed or wrote; may be empty */
} dc_failure;

typedef struct {
    dc_failure failures[16];
    size_t count;
    bool checked[DC_RULE_COUNT];
    const char
        *abandoned; /* why a large scenario was given up with no blame on the tool; or NULL */
    dc_phase phase; /* how far it got */
    dc_callback_set exports;
    bool chains;
    uint32_t rounds; /* the most that a thread began */
} dc_trial_outcome;

/* Adds an error, and returns it for further fields. */
DC_PRINTF(4)
dc_failure *dc_outcome_fail(dc_trial_outcome *outcome, dc_rule rule, const char *cause,
                            const char *format, ...);

/* The failure that is `wanted` in all but its site, or NULL. */
const dc_failure *dc_outcome_find(const dc_trial_outcome *outcome, const dc_failure *wanted);

/* Whether it is of a kind that a race can cause. */
bool dc_failure_is_racy(const dc_failure *failure);

#endif
