/* Sorts a job's processes into nodes, and folds the nodes that are used alike. */
#ifndef DC_REPORT_NODES_H
#define DC_REPORT_NODES_H

#include "src/command/report/job.h"

/* Fills job->nodes, and gives each process its turn and each of its GPUs a site. */
void dc_nodes_gather(dc_stored_job *job);

/* After judging: fills job->layouts. Names, ranks and counts do not keep nodes apart. */
void dc_nodes_fold(dc_stored_job *job);

/* Zero for processes of one launch. */
int dc_compare_launches(const dc_job_process *a, const dc_job_process *b);

#endif
