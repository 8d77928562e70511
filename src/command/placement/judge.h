/* Turns placements into findings, for predictions and for real jobs alike. Time and memory grow
 * linearly with the ranks. For one thread; every argument is only borrowed for the call. */
#ifndef DC_PLACEMENT_JUDGE_H
#define DC_PLACEMENT_JUDGE_H

#include "ref/placement/place.h"
#include "src/command/placement/explain.h"
#include "src/command/verdict/verdict.h"

typedef struct {
    dc_verdict *verdict;
    json_t *folded; /* findings by kind: ranks with the same trouble share one, with a count */
} dc_judge;

dc_judge dc_judge_new(dc_verdict *verdict);
void dc_judge_free(dc_judge *judge);

/* assignment-aborts, local-rank-unknown, local-rank-conflict and setting-misread. `rank` is the
 * number by which findings name the process. */
void dc_judge_settings(dc_judge *judge, int64_t rank, const dc_placement *placement);

/* A physical GPU of one node. */
typedef struct {
    const char *name;         /* "GPU-5d1c...", or "GPU 3" */
    const char *cpus;         /* those next to it, as "0-15,64-79"; NULL if not known */
    const char *package_cpus; /* those of its socket; NULL if not known */
} dc_gpu_site;

/* That a rank uses a GPU. One that uses two has two of these. */
typedef struct {
    int64_t rank;
    size_t site;      /* an index into the node's sites */
    const char *cpus; /* where the rank may run; NULL if not known */
} dc_gpu_use;

typedef struct {
    const char *host;         /* NULL in a prediction */
    const dc_gpu_site *sites; /* every GPU that the job could have used, idle ones too */
    size_t site_count;
    const dc_gpu_use *uses;
    size_t use_count;
    bool *is_far; /* NULL, or one for each use, which dc_judge_locality() sets where it is */
} dc_node_use;

/* gpu-shared: a finding for each GPU with several ranks, with the keys host, gpu and ranks. */
void dc_judge_sharing(dc_judge *judge, const dc_node_use *node);

/* far-gpu. Returns how many uses could be judged; the caller says what is unchecked, and why. */
size_t dc_judge_locality(dc_judge *judge, const dc_node_use *node);

#endif
