/* Whether the GPUs that a prediction gives a node's ranks can be compared. All pure. */
#ifndef DC_JOB_PREDICTED_H
#define DC_JOB_PREDICTED_H

#include "ref/placement/place.h"

#define DC_JOB_TILES_MAX 16

/* Ranks can be compared only if they know their GPUs in one way. */
typedef enum {
    DC_KNOWN_IN_NO_ONE_WAY,
    DC_KNOWN_BY_NUMBER,
    DC_KNOWN_BY_TILE,
    DC_KNOWN_BY_UUID,
    DC_KNOWN_AS_MIG /* by UUID, and how many instances the node has is not known */
} dc_job_naming;

/* Ranks that stop are passed over. */
dc_job_naming dc_job_naming_of(const dc_placement *placements, size_t count);

#endif
