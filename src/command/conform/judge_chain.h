/* The rules for a tool that chains. */
#ifndef DC_JUDGE_CHAIN_H
#define DC_JUDGE_CHAIN_H

#include "src/command/conform/outcome.h"

void dc_judge_pairing(const dc_trace *trace, dc_trial_outcome *outcome);

/* For a run that came to its end. */
void dc_judge_forwarding(const dc_scenario *scenario, const dc_trace *trace,
                         dc_trial_outcome *outcome);

#endif
