#include "ref/policy.h"

#include "ref/setting.h"

dc_status dc_policy_may_share(const char *gpu_noconstrain, bool *out)
{
    int64_t zero;
    dc_status status = gpu_noconstrain ? dc_setting_integer(gpu_noconstrain, 0, 0, &zero) : DC_OK;
    if (status == DC_ERR_SYNTAX)
        return status;
    *out = status == DC_ERR_RANGE;
    return DC_OK;
}

dc_status dc_policy_guard(uint32_t local_rank, uint32_t local_size, uint32_t devices,
                          bool may_share, uint32_t *ordinal)
{
    if (devices == 0)
        return DC_ERR_UNKNOWN;
    if (!may_share && (local_size > devices || local_rank >= devices))
        return DC_ERR_FULL;
    *ordinal = local_rank % devices;
    return DC_OK;
}

/* How many turns a device waits when those at its distance go round, starting at the local rank. */
static uint32_t turn(uint32_t local_rank, const dc_candidate *devices, uint32_t count,
                     uint32_t which)
{
    uint32_t equals = 0, place = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (i == which)
            place = equals;
        equals += devices[i].distance == devices[which].distance;
    }
    return (place + equals - local_rank % equals) % equals;
}

dc_status dc_policy_nearest(uint32_t local_rank, const dc_candidate *devices, uint32_t count,
                            uint32_t capacity, uint32_t *ordinal)
{
    uint64_t best = UINT64_MAX;
    uint32_t best_turn = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t cost = (uint64_t)devices[i].distance << 32 | devices[i].load;
        if (devices[i].load >= capacity || cost > best)
            continue;
        uint32_t its_turn = turn(local_rank, devices, count, i);
        if (cost < best || its_turn < best_turn) {
            best = cost;
            best_turn = its_turn;
            *ordinal = i;
        }
    }
    return best == UINT64_MAX ? DC_ERR_FULL : DC_OK;
}
