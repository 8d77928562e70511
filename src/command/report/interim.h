/* The interim verdict: that on the placement of a job that is still running. */
#ifndef DC_REPORT_INTERIM_H
#define DC_REPORT_INTERIM_H

#include <jansson.h>
#include <stdio.h>
#include <sys/types.h>

#include "ref/verdict/verdict.h"
#include "src/command/suppress/suppress.h"

/* Reads the run directory as it is now. If every rank has done its first GPU work, it prints the
 * findings and the advice about placement and returns true; until then it prints nothing. `result`
 * stands for run.json. Each call reads every file, so leave time between calls. */
bool dc_interim_judge(const char *directory, const json_t *result, const dc_leniency *leniency,
                      dc_suppressions *known, FILE *stream);

/* Calls that until it has printed, in a process of its own, so that neither a slow file system nor
 * a failure can hold up the job's signals. Returns its id, or -1 if there will be no verdict. */
pid_t dc_interim_start(const char *directory, const json_t *result, const dc_leniency *leniency,
                       dc_suppressions *known);

void dc_interim_stop(pid_t process);

#endif
