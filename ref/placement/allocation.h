/* The GPUs that the scheduler gave a job on one node. Only Slurm says. All pure. */
#ifndef DC_PLACEMENT_ALLOCATION_H
#define DC_PLACEMENT_ALLOCATION_H

#include "ref/mask.h"

/* GPUs are numbered in PCI order over the whole node, whatever a cgroup hides. Start from {0}. */
typedef struct {
    uint32_t count;     /* how many the launch has on this node; 0 if that is not known */
    const char *source; /* an entry that lists them, borrowed; or NULL */
    bool given[DC_NODE_GPUS_MAX];
    bool perhaps_given[DC_NODE_GPUS_MAX]; /* the job's on its first node, which may be this one */
} dc_allocation;

/* Adds what one rank of the node knows. A task that is bound to GPUs knows only its own. */
void dc_allocation_add(dc_allocation *allocation, const dc_process *process);

/* Whether it is certain that the job was not given the GPU. */
bool dc_allocation_excludes(const dc_allocation *allocation, uint32_t gpu);

#endif
