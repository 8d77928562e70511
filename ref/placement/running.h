/* What can be told of a running process from outside: where it has contexts, and how much memory
 * each holds. All pure. */
#ifndef DC_PLACEMENT_RUNNING_H
#define DC_PLACEMENT_RUNNING_H

#include "ref/mask.h"

/* One of the node's GPUs, for one process. */
typedef struct {
    bool is_held;   /* it has a context there */
    bool has_peers; /* so has another process of its job */
    uint64_t bytes; /* 0 if not known */
} dc_running_gpu;

/* Whether it is taken to work on that GPU. A context may also have been made in passing, before
 * the process chose its device. */
bool dc_running_uses(const dc_running_gpu *gpus, uint32_t count, uint32_t which);

typedef struct {
    uint32_t count;
    uint32_t gpus[DC_NODE_GPUS_MAX]; /* by ordinal */
} dc_running_view;

/* The GPUs that its masks leave. If it holds one that they do not, then a cgroup has numbered them
 * afresh or it has changed its masks since it started, and the view is the whole node. */
void dc_running_see(const dc_process *process, const dc_node_gpus *node, const dc_running_gpu *gpus,
                    dc_running_view *out);

#endif
