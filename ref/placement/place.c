#include "ref/placement/place.h"

static void append(dc_reasons *reasons, const dc_reasons *more)
{
    for (const dc_reason *reason = more->list; reason < more->list + more->count; reason++)
        dc_reason_add(reasons, reason->why, reason->setting, reason->number);
}

dc_placement dc_place_begin(dc_release release, const dc_process *process)
{
    return (dc_placement){.release = release,
                          .ranks = dc_launcher_ranks(process),
                          .ordinal = DC_NONE,
                          .on = {DC_NONE, DC_NONE, {"", 0}}};
}

static void ask_kokkos(dc_placement *placement, const dc_process *process, int32_t device_count)
{
    dc_assignment assignment = dc_assign_kokkos(placement->release, process, device_count);
    append(&placement->reasons, &assignment.reasons);
    placement->candidates = assignment.candidates;
    if (placement->reasons.outcome == DC_DECIDED)
        placement->ordinal = assignment.ordinal;
}

dc_placement dc_place_predicted(dc_release release, const dc_process *process,
                                const dc_node_gpus *node)
{
    dc_placement placement = dc_place_begin(release, process);
    dc_visible visible;
    dc_mask_apply(process, node, &visible);
    placement.reasons = visible.reasons;
    /* Without a count, only what Kokkos checks before it looks at the devices can be told. */
    bool counted = visible.reasons.outcome == DC_DECIDED;
    ask_kokkos(&placement, process, counted ? (int32_t)visible.count : DC_HOST_ONLY);
    if (placement.ordinal != DC_NONE)
        placement.on = visible.gpus[placement.ordinal];
    return placement;
}

/* The runtime's count settles what the masks leave, so of them only the misreadings are of use. */
static void note_misread_masks(dc_placement *placement, const dc_process *process, dc_vendor vendor,
                               int32_t device_count)
{
    dc_visible visible;
    dc_mask_apply(process, &(dc_node_gpus){vendor, DC_NODE_GPUS_MAX, NULL}, &visible);
    const dc_reasons *masks = &visible.reasons;
    for (const dc_reason *reason = masks->list; reason < masks->list + masks->count; reason++) {
        bool misread = reason->why >= DC_FIRST_MISREADING && reason->why < DC_FIRST_DOUBT;
        if (misread || (reason->why >= DC_FIRST_STOP && device_count <= 0))
            dc_reason_add(&placement->reasons, reason->why, reason->setting, reason->number);
    }
    const dc_reason *last = &masks->list[masks->count ? masks->count - 1 : 0];
    if (masks->outcome == DC_DECIDED && last->why == DC_WHY_MASK && last->setting &&
        device_count >= 0 && device_count < last->number)
        dc_reason_add(&placement->reasons, device_count ? DC_WHY_CUT_SHORT : DC_WHY_NO_GPU,
                      last->setting, device_count);
}

dc_placement dc_place_observed(dc_release release, const dc_process *process, dc_vendor vendor,
                               int32_t device_count)
{
    dc_placement placement = dc_place_begin(release, process);
    note_misread_masks(&placement, process, vendor, device_count);
    ask_kokkos(&placement, process, device_count == DC_NONE ? DC_NODE_GPUS_MAX : device_count);
    if (device_count == DC_NONE)
        placement.ordinal = DC_NONE;
    return placement;
}
