#include "ref/placement/identity.h"

#include <string.h>

#include "ref/launcher.h"

/* MIG instances share an address and differ by UUID (NVIDIA's MIG guide, "Device Enumeration").
 * The partitions of an MI300 share a UUID before ROCm 7.0.1 (ROCm/container-toolkit, pull request
 * 118), and up to 6.1 an address too (ROCm/rocm_smi_lib, issue 208). */
bool dc_gpu_needs_number(const dc_gpu_identity *gpu)
{
    bool is_mig = !strncmp(gpu->uuid, "MIG-", strlen("MIG-"));
    return (!*gpu->uuid && !*gpu->pci) || (gpu->is_partition && !is_mig);
}

dc_sameness dc_gpu_same(const dc_gpu_identity *a, const dc_gpu_identity *b)
{
    if (strcmp(a->uuid, b->uuid) || strcmp(a->pci, b->pci))
        return DC_OTHER_GPU;
    if (!dc_gpu_needs_number(a) && !dc_gpu_needs_number(b))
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
