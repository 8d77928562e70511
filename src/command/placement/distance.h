/* How far CPUs are from a GPU. Pure. */
#ifndef DC_DISTANCE_H
#define DC_DISTANCE_H

#include "src/base/system/cpus.h"

typedef enum {
    DC_BESIDE,        /* most of the rank's CPUs are next to the GPU */
    DC_PARTLY_BESIDE, /* some are */
    DC_SAME_PACKAGE,
    DC_ELSEWHERE
} dc_distance;

typedef struct {
    dc_cpus beside, package;
} dc_surroundings;

dc_distance dc_cpus_distance(const dc_cpus *rank, const dc_surroundings *gpu);

#endif
