/* The parts of the judge of a node. Private to ref/job. */
#ifndef DC_JOB_JUDGES_H
#define DC_JOB_JUDGES_H

#include "ref/job/node.h"
#include "ref/placement/allocation.h"

/* The processes of one scope that were on a node at the same time, directly or through others. */
typedef struct {
    dc_job_node *node;
    const dc_job_sink *sink;
    dc_job_process **processes;
    size_t count;
    dc_allocation allocation;
    uint32_t busy_gpus;
    uint32_t idle_gpus; /* that the job could have used instead, hidden by masks or not */
} dc_job_period;

/* A finding of the rule's own severity that counts once. */
dc_job_finding dc_job_finding_of(dc_rule rule, const dc_job_process *process,
                                 const dc_job_device *device);
void dc_job_raise(const dc_job_period *period, dc_job_finding finding);

/* Puts processes of one cohort next to each other, in order of rank. */
void dc_job_sort_by_cohort(dc_job_process **processes, size_t count);

/* In that order: where the cohort that begins at `first` ends. */
size_t dc_job_end_of_cohort(dc_job_process *const *processes, size_t first, size_t count);

/* Each takes the processes in that order, and leaves them so. */
void dc_job_judge_sharing(dc_job_period *period);
void dc_job_judge_resources(const dc_job_period *period);

/* After sharing. */
void dc_job_judge_settings(const dc_job_period *period, dc_job_process *process);
void dc_job_judge_locality(const dc_job_period *period, dc_job_process *process);

#endif
