/* One rank's GPU on a described node: what `bind` does and `assign` predicts. */
#ifndef DC_CHOOSE_H
#define DC_CHOOSE_H

#include "ref/placement/place.h"
#include "src/base/system/claims.h"
#include "src/command/placement/node.h"

extern const char *const dc_policy_names[3];
extern const char *const dc_vendor_names[3];

/* One for a node's ranks, which choose in turn. For one thread. */
typedef struct {
    dc_policy policy;
    dc_release release;
    const dc_node *node;
    bool oversubscribe;               /* as if GPU_NOCONSTRAIN were 1 */
    bool masks_differ;                /* a wrapper is known to set the masks rank by rank */
    const dc_claims *claims;          /* those of other processes; NULL in a prediction */
    uint32_t loads[DC_NODE_GPUS_MAX]; /* ranks that have taken each GPU through this chooser */
} dc_chooser;

/* `cpus` may be NULL unless the policy is nearest. Under guard and nearest, `on` is set even where
 * the outcome is undecided, since the doubt ends once the mask names that GPU alone. */
dc_placement dc_choose(dc_chooser *chooser, const dc_process *process, const dc_cpus *cpus);

/* The GPU's name among the claims. */
uint64_t dc_choose_key(const dc_node *node, const dc_visible_gpu *gpu);

#endif
