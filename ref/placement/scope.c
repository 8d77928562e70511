#include "ref/placement/scope.h"

#include <string.h>

#include "ref/launcher.h"
#include "ref/mask.h"

static bool differ_in(const dc_process *a, const dc_process *b, const char *name)
{
    const char *in_a = dc_process_find(a, name), *in_b = dc_process_find(b, name);
    return in_a && in_b ? strcmp(in_a, in_b) != 0 : in_a != in_b;
}

bool dc_scope_masks_differ(const dc_process *a, const dc_process *b)
{
    for (size_t i = 0; i < DC_MASK_COUNT; i++)
        if (differ_in(a, b, dc_masks[i]))
            return true;
    return differ_in(a, b, "ONEAPI_DEVICE_SELECTOR");
}

bool dc_scope_is_masked(const dc_process *process)
{
    const dc_process unmasked = {.environment = (const char *const[]){NULL}};
    return dc_scope_masks_differ(process, &unmasked);
}

dc_scope dc_scope_of(const dc_process *process, uint32_t visible, bool masks_differ)
{
    if (dc_launcher_gpu_binding(process))
        return DC_SCOPE_BOUND;
    const dc_launcher *launcher = dc_launcher_ranks(process).launcher;
    bool may_differ = masks_differ || (launcher && launcher->masks_each_rank);
    return visible == 1 && may_differ && dc_scope_is_masked(process) ? DC_SCOPE_OWN_MASK
                                                                     : DC_SCOPE_NODE;
}
