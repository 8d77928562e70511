/* Which of a node's GPUs the vendors' masks leave, and in what order. All pure; results borrow from
 * the process. */
#ifndef DC_MASK_H
#define DC_MASK_H

#include "process.h"
#include "reason.h"
#include "setting.h"

#ifdef __cplusplus
extern "C" {
#endif

#define DC_NODE_GPUS_MAX 256

typedef enum {
    DC_VENDOR_CUDA,      /* CUDA_VISIBLE_DEVICES */
    DC_VENDOR_HIP,       /* ROCR_VISIBLE_DEVICES, and on top HIP_ or CUDA_VISIBLE_DEVICES */
    DC_VENDOR_LEVEL_ZERO /* ZE_AFFINITY_MASK */
} dc_vendor;

typedef struct {
    dc_vendor vendor;
    uint32_t count;           /* before masks; more than DC_NODE_GPUS_MAX count as that many */
    const char *const *uuids; /* "GPU-..." for each, or NULL if they are not known */
} dc_node_gpus;

typedef struct {
    int32_t gpu;  /* on the node; DC_NONE for a MIG instance or a UUID that cannot be looked up */
    int32_t tile; /* DC_NONE for a whole GPU */
    dc_span name; /* the mask's entry if that is a name; otherwise of length 0 */
} dc_visible_gpu;

/* If the outcome is undecided, each GPU listed can be had by naming it alone, but the runtime's own
 * list may differ. If the program stops, none is listed. */
typedef struct {
    dc_reasons reasons;
    uint32_t count;
    dc_visible_gpu gpus[DC_NODE_GPUS_MAX]; /* by ordinal */
} dc_visible;

void dc_mask_apply(const dc_process *process, const dc_node_gpus *node, dc_visible *out);

/* The masks that list GPUs. The first three are the lowest mask of each dc_vendor. */
#define DC_MASK_COUNT 5
extern const char *const dc_masks[DC_MASK_COUNT];

#ifdef __cplusplus
}
#endif
#endif
