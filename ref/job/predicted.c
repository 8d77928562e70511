#include "ref/job/predicted.h"

static dc_job_naming naming_of(const dc_placement *placement)
{
    const dc_visible_gpu *on = &placement->on;
    if (placement->ordinal == DC_NONE || on->tile >= DC_JOB_TILES_MAX)
        return DC_KNOWN_IN_NO_ONE_WAY;
    if (on->tile != DC_NONE)
        return DC_KNOWN_BY_TILE;
    if (on->gpu != DC_NONE)
        return DC_KNOWN_BY_NUMBER;
    return on->name.start[0] == 'M' ? DC_KNOWN_AS_MIG : DC_KNOWN_BY_UUID;
}

static bool is_by_name(dc_job_naming naming)
{
    return naming == DC_KNOWN_BY_UUID || naming == DC_KNOWN_AS_MIG;
}

dc_job_naming dc_job_naming_of(const dc_placement *placements, size_t count)
{
    const dc_placement *first = NULL;
    dc_job_naming common = DC_KNOWN_IN_NO_ONE_WAY;
    for (const dc_placement *each = placements; each < placements + count; each++) {
        if (each->reasons.outcome == DC_STOPS)
            continue;
        dc_job_naming naming = naming_of(each);
        /* Where Slurm gives each task GPUs of its own, it may number them all from 0. */
        bool is_renumbered = first && each->own_gpus && naming == DC_KNOWN_BY_NUMBER &&
                             each->on.gpu == first->on.gpu;
        if (is_renumbered ||
            (first && naming != common && !(is_by_name(naming) && is_by_name(common))))
            return DC_KNOWN_IN_NO_ONE_WAY;
        first = first ? first : each;
        common = common == DC_KNOWN_AS_MIG ? common : naming;
    }
    return common;
}
