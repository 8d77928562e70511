/* Plays one scenario, gathers what was seen into a trial, and has ref/tool judge it. */
#ifndef DC_OBSERVE_H
#define DC_OBSERVE_H

#include "src/command/conform/failure.h"
#include "src/command/conform/output.h"
#include "src/command/conform/supervise.h"

typedef struct {
    dc_trial trial;
    dc_trial_outcome outcome;
    dc_failure failures[DC_OUTCOME_DEFECTS]; /* the outcome's defects */
    uint32_t rounds;                         /* the most that a thread began */
    bool was_not_played;
    char last_line[DC_QUOTE_MAX]; /* of the tool's output */
} dc_observation;

/* Some rules take a second run, as a control. False, after a message, if the harness could not do
 * its part or the tool does not load. */
bool dc_observe_scenario(dc_supervisor *supervisor, const dc_scenario *scenario,
                         dc_observation *out);

#endif
