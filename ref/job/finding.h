/* A finding about a job, before it has any words. All pure. */
#ifndef DC_JOB_FINDING_H
#define DC_JOB_FINDING_H

#include "ref/findings.h"
#include "ref/job/process.h"

/* The figures of a node that a finding quotes. Each rule sets those that it needs. */
typedef struct {
    uint32_t ranks, gpus, idle, threads, cpus;
    uint64_t local_ranks; /* a bit for each, modulo 64 */
    bool through_mps;
} dc_job_figures;

/* One process's breach of a rule. It borrows from the job; what a rule does not use is zero. */
typedef struct {
    dc_rule rule;
    dc_severity severity;
    int64_t count;
    const dc_job_process *process;
    const dc_job_device *device;

    /* Of a rule about calls. The stack is any text that tells call sites apart. */
    const dc_finding *call;
    const char *program, *stack;
    bool is_others; /* it counts what came past a limit, and says no more */

    /* Of a rule about placement. */
    dc_reason reason;          /* the setting at fault */
    int32_t ordinal, selected; /* the device in question, and the one that the settings select */
    int32_t node_gpu;
    dc_job_figures figures;
} dc_job_finding;

/* An order in which findings that say the same, of whichever processes, are equal. A report gives
 * those as one, with the sum of their counts. */
int dc_job_compare_findings(const dc_job_finding *a, const dc_job_finding *b);

/* Where a judge sends its findings. Each is only borrowed for the call. */
typedef struct {
    void (*raise)(void *context, const dc_job_finding *finding);
    void *context;
} dc_job_sink;

#endif
