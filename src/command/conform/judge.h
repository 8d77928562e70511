/* Plays one scenario and holds the tool to the rules. */
#ifndef DC_CONFORM_JUDGE_H
#define DC_CONFORM_JUDGE_H

#include "src/command/conform/outcome.h"
#include "src/command/conform/supervise.h"

/* Some rules take a second run, as a control. False, after a message, if the harness could not do
 * its part or the tool does not load. */
bool dc_judge_scenario(dc_supervisor *supervisor, const dc_scenario *scenario,
                       dc_trial_outcome *out);

#endif
