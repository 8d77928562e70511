#include "src/command/placement/choose.h"

#include <stdio.h>

const char *const dc_policy_names[] = {"guard", "nearest", "kokkos"};
const char *const dc_vendor_names[] = {"cuda", "hip", "level-zero"};

static bool is_whole(const dc_visible_gpu *gpu)
{
    return gpu->gpu != DC_NONE && gpu->tile == DC_NONE;
}

uint64_t dc_choose_key(const dc_node *node, const dc_visible_gpu *gpu)
{
    if (is_whole(gpu)) {
        const dc_node_gpu *known = &node->gpus[gpu->gpu];
        return dc_claims_key(
            &(dc_gpu_identity){known->uuid, known->pci, gpu->gpu, known->is_partition});
    }
    char name[128];
    snprintf(name, sizeof name, "%.*s", (int)gpu->name.length, gpu->name.start);
    return dc_claims_key(&(dc_gpu_identity){name, "", DC_NONE, false});
}

/* NULL for a rank's only tile or name, which cannot be told here from another rank's. */
static uint32_t *load_of(dc_chooser *chooser, const dc_visible *visible, uint32_t ordinal)
{
    const dc_visible_gpu *gpu = &visible->gpus[ordinal];
    if (is_whole(gpu))
        return &chooser->loads[gpu->gpu];
    return visible->count > 1 ? &chooser->loads[ordinal] : NULL;
}

static dc_choice_gpu describe(dc_chooser *chooser, const dc_visible *visible, uint32_t ordinal,
                              const dc_cpus *cpus)
{
    const dc_visible_gpu *gpu = &visible->gpus[ordinal];
    const uint32_t *load = load_of(chooser, visible, ordinal);
    dc_choice_gpu described = {DC_ELSEWHERE, .running = load ? *load : 0};
    if (cpus && gpu->gpu != DC_NONE && chooser->policy == DC_POLICY_NEAREST)
        described.distance = dc_cpus_distance(cpus, &chooser->node->gpus[gpu->gpu].around);
    if (chooser->claims)
        dc_claims_count(chooser->claims, dc_choose_key(chooser->node, gpu), &described);
    return described;
}

static dc_placement choose_by_policy(dc_chooser *chooser, const dc_process *process,
                                     const dc_cpus *cpus)
{
    dc_placement placement = dc_place_begin(chooser->release, process);
    dc_visible visible;
    dc_place_masks(&placement, process, &chooser->node->summary, &visible);
    placement.candidates = (int32_t)visible.count;
    placement.by_policy = true;
    if (visible.count == 0)
        return placement;

    dc_choice_gpu gpus[DC_NODE_GPUS_MAX];
    for (uint32_t i = 0; i < visible.count; i++)
        gpus[i] = describe(chooser, &visible, i, cpus);
    const dc_choice choice = {.policy = chooser->policy,
                              .ranks = placement.ranks,
                              .is_alone = dc_launcher_is_alone(process),
                              .oversubscribe = chooser->oversubscribe,
                              .masks_differ = chooser->masks_differ,
                              .gpus = gpus,
                              .count = visible.count};
    int32_t ordinal = dc_choose_ordinal(&choice, process, &placement.reasons);
    if (ordinal == DC_NONE)
        return placement;
    uint32_t *load = load_of(chooser, &visible, (uint32_t)ordinal);
    if (load)
        ++*load;
    placement.on = visible.gpus[ordinal];
    if (placement.reasons.outcome == DC_DECIDED)
        placement.ordinal = ordinal;
    return placement;
}

dc_placement dc_choose(dc_chooser *chooser, const dc_process *process, const dc_cpus *cpus)
{
    dc_placement placement =
        chooser->policy == DC_POLICY_KOKKOS
            ? dc_place_predicted(chooser->release, process, &chooser->node->summary)
            : choose_by_policy(chooser, process, cpus);
    if (chooser->node->has_unlike_gpus)
        dc_place_doubt_order(&placement, process);
    return placement;
}
