#include "ref/placement/running.h"

/* A stray context is on a peer's GPU, while the process has more memory elsewhere, or as much on a
 * GPU that is its alone. */
bool dc_running_uses(const dc_running_gpu *gpus, uint32_t count, uint32_t which)
{
    const dc_running_gpu *asked = &gpus[which];
    for (const dc_running_gpu *gpu = gpus; gpu < gpus + count && asked->has_peers; gpu++)
        if (gpu->is_held &&
            (gpu->bytes > asked->bytes || (gpu->bytes == asked->bytes && !gpu->has_peers)))
            return false;
    return asked->is_held;
}

static bool shows_all_held(const dc_visible *visible, const dc_running_gpu *gpus, uint32_t count)
{
    uint32_t unshown = 0;
    for (uint32_t i = 0; i < count; i++)
        unshown += gpus[i].is_held;
    for (const dc_visible_gpu *gpu = visible->gpus; gpu < visible->gpus + visible->count; gpu++) {
        if (gpu->gpu == DC_NONE)
            return false;
        unshown -= gpus[gpu->gpu].is_held;
    }
    return unshown == 0;
}

void dc_running_see(const dc_process *process, const dc_node_gpus *node, const dc_running_gpu *gpus,
                    dc_running_view *out)
{
    dc_visible visible;
    dc_mask_apply(process, node, &visible);
    bool follows_masks = shows_all_held(&visible, gpus, node->count);
    out->count = follows_masks ? visible.count : node->count;
    for (uint32_t ordinal = 0; ordinal < out->count; ordinal++)
        out->gpus[ordinal] = follows_masks ? (uint32_t)visible.gpus[ordinal].gpu : ordinal;
}
