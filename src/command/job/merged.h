/* A job's findings, with those that say the same merged into one. For one thread. */
#ifndef DC_JOB_MERGED_H
#define DC_JOB_MERGED_H

#include "ref/suppress/suppress.h"
#include "src/command/memory/list.h"
#include "src/command/memory/table.h"
#include "src/command/stack/stack.h"

typedef struct {
    dc_job_finding finding; /* the first, with the sum of all counts */
    dc_numbers processes;   /* as indices into the job's, in the order in which they came */
    size_t order;
    dc_stack stack;              /* empty until it is named */
    dc_suppress_finding subject; /* set by dc_suppressions_apply() */
} dc_merged_finding;

/* Start from {0}. */
typedef struct {
    DC_LIST(dc_merged_finding *) entries;
    size_t counts[DC_RULE_LIMIT];
    void *tree;
    dc_pool pool;
    const dc_job_process *processes; /* for the sink */
} dc_merged;

/* Copies the finding's `call`. Past 10,000 findings of a rule, one more counts all the others. */
void dc_merged_add(dc_merged *merged, const dc_job_finding *finding, size_t process);

/* A sink for findings about these processes. */
dc_job_sink dc_merged_sink(dc_merged *merged, const dc_job_process *processes);

/* By rule, and then the commonest first, since only the first few of a rule are printed. */
void dc_merged_sort(dc_merged *merged);

void dc_merged_free(dc_merged *merged);

#endif
