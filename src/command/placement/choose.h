/* The guard and nearest policies for one rank: what `bind` does and `assign` predicts. */
#ifndef DC_CHOOSE_H
#define DC_CHOOSE_H

#include "ref/placement/place.h"
#include "src/command/placement/node.h"

typedef enum {
    DC_POLICY_GUARD,
    DC_POLICY_NEAREST,
    DC_POLICY_KOKKOS
} dc_policy;

extern const char *const dc_policy_names[3];
extern const char *const dc_vendor_names[3];

/* One for a node's ranks, which choose in turn. For one thread. */
typedef struct {
    dc_policy policy;
    dc_release release;
    const dc_node *node;
    bool oversubscribe; /* as if GPU_NOCONSTRAIN were 1 */
    bool masks_differ;  /* a wrapper is known to set the masks rank by rank */
    /* Where the others are processes of their own: tries for a GPU's Nth seat. May be NULL. */
    bool (*claim)(const dc_node *node, const dc_visible_gpu *gpu, uint32_t seat);
    uint32_t loads[DC_NODE_GPUS_MAX]; /* ranks known to have taken each GPU */
} dc_chooser;

/* `cpus` may be NULL unless the policy is nearest. Under guard and nearest, `on` is set even where
 * the outcome is undecided, since the doubt ends once the mask names that GPU alone. */
dc_placement dc_choose(dc_chooser *chooser, const dc_process *process, const dc_cpus *cpus);

/* The entry that says that Slurm shows each task GPUs of its own, or NULL. */
const char *dc_per_task_binding(const dc_process *process);

#endif
