/* Whose GPUs a rank sees: the node's, or its own. All pure. */
#ifndef DC_PLACEMENT_SCOPE_H
#define DC_PLACEMENT_SCOPE_H

#include "ref/process.h"

typedef enum {
    DC_SCOPE_NODE,     /* all ranks see these, so their count says how many ranks fit */
    DC_SCOPE_OWN_MASK, /* a mask of one GPU that may have been set for this rank alone */
    DC_SCOPE_BOUND     /* the scheduler chose them for this task, and may share them on purpose */
} dc_scope;

/* `visible` counts the GPUs that the rank sees. `masks_differ` says that it is known to have other
 * masks than its launcher's process, or than another rank. */
dc_scope dc_scope_of(const dc_process *process, uint32_t visible, bool masks_differ);

/* Whether a variable that hides GPUs is set otherwise in the two. */
bool dc_scope_masks_differ(const dc_process *a, const dc_process *b);

/* Whether any is set. */
bool dc_scope_is_masked(const dc_process *process);

#endif
