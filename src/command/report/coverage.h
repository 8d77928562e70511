/* Which rules could not be checked, on which processes, and why. */
#ifndef DC_REPORT_COVERAGE_H
#define DC_REPORT_COVERAGE_H

#include "src/command/report/job.h"
#include "src/command/verdict/verdict.h"

/* Notes that a rule could not be checked on one process. */
void dc_coverage_limit(dc_stored_job *job, dc_rule rule, const dc_job_process *process,
                       const char *reason);

/* Whether Kokkos gave it work on a GPU, of any vendor. */
bool dc_process_has_gpu_work(const dc_job_process *process);

/* Call after judging: lists what has been noted, and what the identifier rules lacked. */
void dc_coverage_report(dc_stored_job *job, dc_verdict *verdict);

#endif
