/* What `devcheck assign` does: plays a node's ranks and judges the result. For one thread. */
#ifndef DC_PREDICT_H
#define DC_PREDICT_H

#include "src/command/placement/choose.h"
#include "src/command/placement/environment.h"
#include "src/command/verdict/verdict.h"

#define DC_PLAYED_MAX 4096

typedef struct {
    dc_chooser chooser;
    const char *const *flags;
    uint32_t first_pid; /* ranks that start together get neighbouring ids */
    /* Either one environment, in which `played` ranks of `launcher` start, or one for each rank. */
    const dc_environment *environments;
    size_t environment_count;
    uint32_t played;
    const dc_launcher
        *launcher; /* NULL for one that the release knows, with no other's variables */
    /* The CPUs of each local rank, or one set for all. With none, `blocks` splits the cores evenly.
     */
    const dc_cpus *cpus;
    size_t cpus_count;
    bool blocks;
} dc_prediction;

/* Adds "ranks" and the findings to the verdict, and concludes it. */
dc_exit dc_predict(dc_prediction *job, dc_verdict *verdict);

/* The table of ranks, from the verdict's JSON. */
void dc_prediction_print(const dc_verdict *verdict, FILE *stream);

#endif
