/* The verdict on the placement of a job that is still running. */
#ifndef DC_REPORT_EARLY_H
#define DC_REPORT_EARLY_H

#include <jansson.h>
#include <stdio.h>

#include "ref/verdict/verdict.h"
#include "src/command/suppress/suppress.h"

/* Reads the run directory as it is now. If every rank has done its first GPU work, it prints the
 * findings and the advice about placement and returns true; until then it prints nothing. `result`
 * stands for run.json. Each call reads every file, so leave time between calls. */
bool dc_report_early(const char *directory, const json_t *result, const dc_leniency *leniency,
                     dc_suppressions *known, FILE *stream);

#endif
