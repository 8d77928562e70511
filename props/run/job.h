/* Runs a shell script as a job of its own, on four simulated GPUs and in an empty directory. */
#ifndef DC_PROPS_RUN_JOB_H
#define DC_PROPS_RUN_JOB_H

#include <stdbool.h>

typedef struct {
    bool hung;
    int status; /* as wait() gives it */
    char output[4096], errors[16384];
} job_outcome;

/* The script finds `devcheck` and `actor` on its PATH, and the sampler in $SAMPLER. */
void job_run(const char *script, job_outcome *out);

/* For the reader of a failure. */
void job_print(const char *script, const job_outcome *outcome);

#endif
