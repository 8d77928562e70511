/* Which GPUs `bind` and the guard have given out on this node, for one user. The claims are in a
 * small file in shared memory, which is locked from opening to closing. A claim names its process,
 * so it holds whatever that process does with its descriptors. For one thread. */
#ifndef DC_CLAIMS_H
#define DC_CLAIMS_H

#include "ref/placement/choose.h"
#include "ref/placement/identity.h"

#define DC_NO_GPU_KEY 0

typedef struct dc_claims dc_claims;

/* For this process, as the rank that `ranks` describes. NULL, with errno set, if the file cannot be
 * used. */
dc_claims *dc_claims_open(const dc_process *process, const dc_ranks *ranks, bool is_alone);

/* A GPU's name among the claims. */
uint64_t dc_claims_key(const dc_gpu_identity *gpu);

/* Adds the other processes' claims on the GPU. `claims` may be NULL, here and below. */
void dc_claims_count(const dc_claims *claims, uint64_t key, dc_choice_gpu *gpu);

/* Makes this process's one claim that GPU, or none for DC_NO_GPU_KEY. */
void dc_claims_close(dc_claims *claims, uint64_t key);

typedef struct {
    char text[256];
} dc_claims_file;
dc_claims_file dc_claims_path(void);

#endif
