#include <stdio.h>
#include <string.h>

#include "props/placement/launch.h"
#include "src/conform/cases/case.h"

#define GPUS_MAX 8

static const char *const uuids[GPUS_MAX] = {"GPU-a0c1", "GPU-a1c1", "GPU-a2c1", "GPU-a3c1",
                                            "GPU-a4c1", "GPU-a5c1", "GPU-a6c1", "GPU-a7c1"};

typedef struct {
    uint32_t count;
    int32_t gpus[GPUS_MAX];
} gpu_list;

typedef enum {
    REPEAT_FAILS,
    REPEAT_ENDS,
    REPEAT_IS_DROPPED
} on_repeat;

/* Writes a mask from the positions that it is to pick, so what it leaves is known without parsing.
 */
static gpu_list draw_mask(dc_case *c, launch *l, const char *name, on_repeat repeat, gpu_list below)
{
    bool by_uuid = dc_draw(c, "by UUID", 1), ended = false, taken[GPUS_MAX + 1] = {false};
    char text[128] = "", *end = text;
    gpu_list left = {0};
    for (size_t n = 0; n == 0 || dc_draw_more(c, "another entry", n, GPUS_MAX); n++) {
        uint32_t position = dc_draw(c, "position", below.count);
        if (by_uuid)
            end += sprintf(end, "%.*s,", 8 - (int)dc_draw(c, "digits left off", 2),
                           position < below.count ? uuids[below.gpus[position]] : "GPU-ffff");
        else
            end += sprintf(end, "%u,", position);
        if (!ended && taken[position] && repeat == REPEAT_FAILS)
            left.count = 0;
        ended |= position == below.count || (taken[position] && repeat != REPEAT_IS_DROPPED);
        if (!ended && !taken[position])
            left.gpus[left.count++] = below.gpus[position];
        taken[position] = true;
    }
    launch_add(l, "%s=%.*s", name, (int)(end - text - 1), text);
    return left;
}

static void check_stack(dc_case *c, dc_node_gpus node)
{
    gpu_list left = {node.count, {0, 1, 2, 3, 4, 5, 6, 7}};
    launch l = {0};
    if (node.vendor == DC_VENDOR_CUDA) {
        left = draw_mask(c, &l, "CUDA_VISIBLE_DEVICES", REPEAT_FAILS, left);
    } else {
        uint32_t upper = dc_draw(c, "upper mask", 2);
        if (dc_draw(c, "lower mask", 1))
            left = draw_mask(c, &l, "ROCR_VISIBLE_DEVICES", REPEAT_ENDS, left);
        if (upper)
            left = draw_mask(c, &l, upper == 1 ? "HIP_VISIBLE_DEVICES" : "CUDA_VISIBLE_DEVICES",
                             REPEAT_IS_DROPPED, left);
    }
    dc_cover(c, "two masks leave GPUs", l.variable_count == 2 && left.count > 1);
    dc_process process = launch_process(&l, 0);
    dc_visible got;
    dc_mask_apply(&process, &node, &got);
    DC_CHECK(c, got.count == left.count &&
                    got.reasons.outcome == (left.count ? DC_DECIDED : DC_STOPS));
    for (uint32_t i = 0; i < got.count; i++)
        DC_CHECK(c, got.gpus[i].gpu == left.gpus[i] && got.gpus[i].tile == DC_NONE);
}

/* Whatever the text, each GPU that it leaves exists, comes once, and can be had alone, as bind
 * does. */
static void check_any_text(dc_case *c, dc_node_gpus node, const char *text)
{
    launch l = {0};
    size_t first_line = strcspn(text, "\n");
    launch_add(&l, "%s=%.*s", dc_masks[node.vendor], (int)first_line, text);
    if (text[first_line])
        launch_add(&l, "HIP_VISIBLE_DEVICES=%s", text + first_line + 1);
    dc_process process = launch_process(&l, 0);
    dc_visible got, again;
    dc_mask_apply(&process, &node, &got);
    DC_CHECK(c, got.reasons.outcome == DC_UNDECIDED ||
                    (got.count == 0) == (got.reasons.outcome == DC_STOPS));
    DC_CHECK(c, got.reasons.outcome != DC_DECIDED || got.count <= node.count);
    for (const dc_visible_gpu *g = got.gpus; g < got.gpus + got.count; g++) {
        DC_CHECK(c, g->gpu < (int32_t)node.count && (g->gpu >= 0 || g->name.length > 0));
        for (const dc_visible_gpu *earlier = got.gpus; earlier < g && g->gpu >= 0; earlier++)
            DC_CHECK(c, earlier->gpu != g->gpu || earlier->tile != g->tile);
        launch alone = {0};
        if (g->gpu == DC_NONE || g->tile != DC_NONE)
            launch_add(&alone, "%s=%.*s", dc_masks[node.vendor], (int)g->name.length,
                       g->name.start);
        else
            launch_add(&alone, "%s=%d", dc_masks[node.vendor], g->gpu);
        process = launch_process(&alone, 0);
        dc_mask_apply(&process, &node, &again);
        DC_CHECK(c, again.reasons.outcome == DC_DECIDED && again.count == 1);
        DC_CHECK(c, again.gpus[0].gpu == g->gpu && again.gpus[0].tile == g->tile);
    }
}

DC_PROPERTY(mask_stack, 3000)
{
    dc_vendor vendor = (dc_vendor)dc_draw(c, "vendor", 2);
    dc_node_gpus node = {vendor, 1 + dc_draw(c, "more GPUs", GPUS_MAX - 1), uuids};
    if (vendor != DC_VENDOR_LEVEL_ZERO)
        check_stack(c, node);
    if (dc_draw(c, "UUIDs are unknown", 1))
        node.uuids = NULL;
    check_any_text(c, node, dc_draw_rest(c, "lower and upper mask", NULL));
}
