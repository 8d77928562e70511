/* gpu-shared. Two processes share a GPU, known by its UUID, if they are ranks of one launch or ran
 * at the same time; programs that a script runs one after another do not. */
#ifndef DC_REPORT_SHARING_H
#define DC_REPORT_SHARING_H

#include "src/command/report/job.h"
#include "src/command/verdict/verdict.h"

/* After the nodes are gathered. */
void dc_sharing_mark(dc_stored_job *job);

/* After they are folded: nodes that are used alike have their findings in common. */
void dc_sharing_report(const dc_stored_job *job, dc_verdict *verdict);

#endif
