#include "ref/placement/place.h"

#include <string.h>

#include "ref/number.h"

static void append(dc_reasons *reasons, const dc_reasons *more)
{
    for (const dc_reason *reason = more->list; reason < more->list + more->count; reason++)
        dc_reason_add(reasons, reason->why, reason->setting, reason->number);
}

dc_placement dc_place_begin(dc_release release, const dc_process *process)
{
    dc_placement placement = {.release = release,
                              .ranks = dc_launcher_ranks(process),
                              .ordinal = DC_NONE,
                              .on = {DC_NONE, DC_NONE, {"", 0}},
                              .own_gpus = dc_launcher_gpu_binding(process)};
    /* Beside the right name, a near one is somebody's own, as LSF's CUDA_VISIBLE_DEVICES1 is. */
    for (const char *const *entry = process->environment; *entry; entry++) {
        const char *meant = dc_process_near_miss(*entry);
        if (meant && !dc_process_find(process, meant))
            dc_reason_add(&placement.reasons, DC_WHY_NEAR_MISS, *entry, 0);
    }
    return placement;
}

void dc_place_masks(dc_placement *placement, const dc_process *process, const dc_node_gpus *node,
                    dc_visible *out)
{
    dc_mask_apply(process, node, out);
    append(&placement->reasons, &out->reasons);
}

/* CUDA Programming Guide, "CUDA Environment Variables": the default order is by a guess at speed.
 */
void dc_place_doubt_order(dc_placement *placement, const dc_process *process)
{
    const char *order = dc_process_value(dc_process_find(process, "CUDA_DEVICE_ORDER"));
    if (placement->reasons.outcome != DC_DECIDED || placement->on.name.length > 0 ||
        (order && !strcmp(order, "PCI_BUS_ID")))
        return;
    dc_reason_add(&placement->reasons, DC_WHY_DEVICE_ORDER, NULL, 0);
    placement->ordinal = DC_NONE;
}

/* The words "-k on" among the arguments, or NULL. */
static const char *const *find_own_choice(const dc_process *process)
{
    for (const char *const *word = process->arguments; word && *word && word[1]; word++)
        if ((!strcmp(*word, "-k") || !strcmp(*word, "-kokkos")) && !strcmp(word[1], "on"))
            return word;
    return NULL;
}

/* LAMMPS, src/KOKKOS/kokkos.cpp, KokkosLMP::KokkosLMP(); SPARTA has the same. */
int32_t dc_place_own_choice(const dc_process *process)
{
    const char *const *word = find_own_choice(process);
    if (!word)
        return DC_NONE;
    for (word += 2; *word && **word != '-' && word[1]; word++)
        if (!strcmp(*word, "g") || !strcmp(*word, "gpus"))
            return dc_number_read(word[1]).value;
    return 1;
}

static void ask_kokkos(dc_placement *placement, const dc_process *process, int32_t device_count)
{
    const char *const *own_choice = find_own_choice(process);
    if (own_choice) {
        dc_reason_add(&placement->reasons, DC_WHY_OWN_CHOICE, *own_choice, 0);
        return;
    }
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
    dc_place_masks(&placement, process, node, &visible);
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
        dc_reason_group group = dc_reason_group_of(reason->why);
        if (group == DC_REASON_MISREADING || (group == DC_REASON_STOP && device_count <= 0))
            dc_reason_add(&placement->reasons, reason->why, reason->setting, reason->number);
    }
    if (masks->count == 0 || masks->outcome != DC_DECIDED)
        return;
    /* A mask that lists more GPUs than the runtime showed ends in one that is not there. */
    const dc_reason *last = &masks->list[masks->count - 1];
    if (last->why == DC_WHY_MASK && device_count >= 0 && device_count < last->number)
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

dc_placement dc_place_without_kokkos(const dc_process *process, dc_vendor vendor,
                                     int32_t device_count)
{
    dc_placement placement = dc_place_begin(dc_release_newest(), process);
    note_misread_masks(&placement, process, vendor, device_count);
    return placement;
}

const dc_reason *dc_place_reason(const dc_placement *placement, dc_why why)
{
    for (size_t i = 0; i < placement->reasons.count; i++)
        if (placement->reasons.list[i].why == why)
            return &placement->reasons.list[i];
    return NULL;
}

/* The variables matter only where the rank's number could choose among several devices. */
static bool rank_matters(const dc_placement *placement)
{
    return placement->candidates > 1 && placement->ranks.source;
}

const dc_reason *dc_place_stale_rank(const dc_placement *placement)
{
    const dc_reason *read = dc_place_reason(placement, DC_WHY_LOCAL_RANK);
    return rank_matters(placement) && read && read->number != placement->ranks.local_rank ? read
                                                                                          : NULL;
}

bool dc_place_misses_rank(const dc_placement *placement)
{
    return rank_matters(placement) &&
           (dc_place_reason(placement, DC_WHY_NO_RANK) || dc_place_stale_rank(placement)) &&
           !dc_assign_reads(placement->release, placement->ranks.launcher);
}
