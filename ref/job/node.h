/* The one judge of a node, for predictions, stored runs, running processes and the guard. It is
 * pure, and its time grows as n log n with the processes. */
#ifndef DC_JOB_NODE_H
#define DC_JOB_NODE_H

#include "ref/job/finding.h"

typedef struct {
    const dc_job_gpu *gpu;
    int32_t number; /* on the node, before masks, or DC_NONE */
    unsigned marks;

    /* For the judge's own use. */
    dc_job_process *user;
    dc_job_device *use;
    dc_job_figures sharers;
    bool is_busy, is_visible;
} dc_job_node_gpu;

typedef struct dc_job_node {
    const char *host;
    dc_job_process **processes; /* judging puts them in order of time and rank */
    size_t process_count;
    /* In order of address. See dc_job_list_gpus(). */
    dc_job_node_gpu *gpus;
    size_t gpu_count;
    bool may_share; /* the user allows gpu-shared, so a choice that shares is not a bad one */

    /* Set by judging. */
    size_t hidden_gpus; /* those that masks keep from every process */
    size_t idle_gpus;   /* with the hidden ones */
    unsigned marks;
    size_t layout;
} dc_job_node;

/* Adds the GPUs that the processes see to any that `node->gpus` lists already, each once, and gives
 * every device its index. There must be room for one more for every device of every process. */
void dc_job_list_gpus(dc_job_node *node);

/* Raises every rule of DC_GROUP_PLACEMENT, and sets the marks. Ranks that start together need only
 * have the same `cohort`, such as 0. */
void dc_job_judge_node(dc_job_node *node, const dc_job_sink *sink);

/* After that: why a rule of that group could not have fired for a process. */
dc_gap dc_job_placement_gap(const dc_job_process *process, dc_rule rule);

#endif
