/* The rule tool-exports. */
#ifndef DC_EXPORTS_H
#define DC_EXPORTS_H

#include "src/command/conform/library.h"
#include "src/command/conform/outcome.h"

/* Adds to the outcome of a run, which says what the loader found and whether the tool chains. */
void dc_judge_exports(const dc_library *library, dc_trial_outcome *outcome);

#endif
