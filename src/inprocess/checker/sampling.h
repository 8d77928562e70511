/* Which callbacks are witnessed under DEVCHECK_WITNESS=sample. */
#ifndef DC_CHECKER_SAMPLING_H
#define DC_CHECKER_SAMPLING_H

#include "ref/event.h"

#define DC_SAMPLING_FIRST 4    /* kernels of each id and label on each thread */
#define DC_SAMPLING_ONE_IN 256 /* of the rest */

/* One for each thread, zeroed to begin with. */
typedef struct {
    uint64_t witnessed; /* the handle of the callback that the witnesses are on for, or 0 */
    uint64_t random;
    uint32_t seen[1024]; /* the high bits of a hash, and a count in the low three */
} dc_sampling;

bool dc_sampling_chooses(dc_sampling *sampling, dc_call call, const char *label, uint32_t devid);

#endif
