/* The parts of a failure's report. */
#ifndef DC_EXPLAIN_H
#define DC_EXPLAIN_H

#include <stdio.h>

#include "props/engine/isolate.h"

void dc_explain_outcome(FILE *out, const char *property, dc_outcome outcome);

/* One line for each draw that is not 0. */
void dc_explain_draws(FILE *out, const dc_case *c);

/* The command spells out a short tape; for a long one, or a NULL case, it has the arguments
 * `otherwise`. */
void dc_explain_replay(FILE *out, const char *property, const dc_case *c, const char *otherwise);

#endif
