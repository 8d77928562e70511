#include "src/command/placement/distance.h"

dc_distance dc_cpus_distance(const dc_cpus *rank, const dc_surroundings *gpu)
{
    uint32_t beside = dc_cpus_common(rank, &gpu->beside);
    if (beside > 0)
        return 2 * beside > dc_cpus_common(rank, rank) ? DC_BESIDE : DC_PARTLY_BESIDE;
    return dc_cpus_common(rank, &gpu->package) > 0 ? DC_SAME_PACKAGE : DC_ELSEWHERE;
}
