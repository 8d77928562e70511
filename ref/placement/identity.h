/* Whether two processes of a node mean the same GPU. No one name settles it. All pure. */
#ifndef DC_PLACEMENT_IDENTITY_H
#define DC_PLACEMENT_IDENTITY_H

#include "ref/mask.h"

typedef struct {
    const char *uuid, *pci; /* "" if not known */
    int32_t number;         /* from dc_gpu_number() */
    bool is_partition;      /* others may have its address, and on AMD its UUID too */
} dc_gpu_identity;

typedef enum {
    DC_SAME_GPU,
    DC_OTHER_GPU,
    DC_CANNOT_TELL
} dc_sameness;

/* Whether its UUID and address may be those of another GPU too. */
bool dc_gpu_needs_number(const dc_gpu_identity *gpu);

dc_sameness dc_gpu_same(const dc_gpu_identity *a, const dc_gpu_identity *b);

/* The number before the masks of the GPU that a process knows as `ordinal`. DC_NONE if the masks
 * name it otherwise, or if a scheduler may have numbered this rank's GPUs afresh. */
int32_t dc_gpu_number(const dc_process *process, dc_vendor vendor, uint32_t ordinal);

#endif
