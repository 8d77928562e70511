/* Ways of giving a node's ranks a GPU each that do not go through Kokkos. All pure. */
#ifndef DC_POLICY_H
#define DC_POLICY_H

#include <stdbool.h>
#include <stdint.h>

#include "status.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Reads the value of GPU_NOCONSTRAIN, NULL if it is unset: a non-zero integer lets ranks share.
 * DC_ERR_SYNTAX if it is no integer. */
DC_MUST_USE dc_status dc_policy_may_share(const char *gpu_noconstrain, bool *out);

/* The guard: local rank modulo the device count. `local_size` is 0 if it is not known.
 * DC_ERR_UNKNOWN if there is no device; DC_ERR_FULL if the ranks outnumber the devices and may not
 * share. */
DC_MUST_USE dc_status dc_policy_guard(uint32_t local_rank, uint32_t local_size, uint32_t devices,
                                      bool may_share, uint32_t *ordinal);

typedef struct {
    uint32_t distance; /* from the choosing rank; only the order matters */
    uint32_t load;     /* ranks that have taken it */
} dc_candidate;

/* The nearest device that has fewer than `capacity` ranks, and of those the least loaded. Equals go
 * round by local rank, so that neighbours who cannot see each other's choice still differ.
 * DC_ERR_FULL if none has room. */
DC_MUST_USE dc_status dc_policy_nearest(uint32_t local_rank, const dc_candidate *devices,
                                        uint32_t count, uint32_t capacity, uint32_t *ordinal);

#ifdef __cplusplus
}
#endif
#endif
