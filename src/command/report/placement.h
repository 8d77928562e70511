/* The placement rules but gpu-shared, on what the ranks of a job really did. */
#ifndef DC_REPORT_PLACEMENT_H
#define DC_REPORT_PLACEMENT_H

#include "src/command/report/job.h"
#include "src/command/verdict/verdict.h"

/* Adds the findings, marks processes and their GPUs, and notes what could not be checked. The
 * nodes must have been gathered, and sharing marked. */
void dc_placement_report(dc_stored_job *job, dc_verdict *verdict);

#endif
