#include "ref/placement/identity.h"

#include <string.h>

#include "ref/launcher.h"

/* MIG instances share an address and differ by UUID (NVIDIA's MIG guide, "Device Enumeration").
 * The partitions of an MI300 share a UUID before ROCm 7.0.1 (ROCm/container-toolkit, pull request
 * 118), and up to 6.1 an address too (ROCm/rocm_smi_lib, issue 208). */
dc_sameness dc_gpu_same(const dc_gpu_identity *a, const dc_gpu_identity *b)
{
    if (strcmp(a->uuid, b->uuid) || strcmp(a->pci, b->pci))
        return DC_OTHER_GPU;
    bool is_unique = !strncmp(a->uuid, "MIG-", strlen("MIG-")) ||
                     ((*a->uuid || *a->pci) && !a->is_partition && !b->is_partition);
    if (is_unique)
        return DC_SAME_GPU;
    if (a->number == DC_NONE || b->number == DC_NONE)
        return DC_CANNOT_TELL;
    return a->number == b->number ? DC_SAME_GPU : DC_OTHER_GPU;
}

int32_t dc_gpu_number(const dc_process *process, dc_vendor vendor, uint32_t ordinal)
{
    dc_visible visible;
    dc_mask_apply(process, &(dc_node_gpus){vendor, DC_NODE_GPUS_MAX, NULL}, &visible);
    if (dc_launcher_gpu_binding(process) || ordinal >= visible.count)
        return DC_NONE;
    return visible.gpus[ordinal].gpu;
}
