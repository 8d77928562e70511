#include "ref/placement/filters.h"

#include <string.h>

#include "ref/number.h"

static const char *value_of(const dc_process *process, const char *name)
{
    const char *value = dc_process_value(dc_process_find(process, name));
    return value ? value : "";
}

/* Level Zero's Core Programming Guide, "Device Hierarchy". The default depends on the driver. */
bool dc_filters_flatten_tiles(const dc_process *process)
{
    const char *hierarchy = value_of(process, "ZE_FLAT_DEVICE_HIERARCHY");
    return !strcmp(hierarchy, "FLAT") || !strcmp(hierarchy, "COMBINED");
}

/* NVIDIA's and AMD's Container Toolkit guides, "GPU Enumeration". The runtime reads the variable as
 * it starts a container, and in there the GPUs are numbered afresh. A node that has no more GPUs
 * than the list is therefore the container's own. */
static void note_container(const char *entry, uint32_t gpus, dc_reasons *reasons)
{
    const char *list = dc_process_value(entry);
    if (!list || !*list || *list == '/' || strstr(list, "all") || !strcmp(list, "void"))
        return;
    uint32_t listed = strcmp(list, "none") != 0;
    for (; *list; list++)
        listed += *list == ',';
    if (listed < gpus)
        dc_reason_add(reasons, DC_WHY_CONTAINER, entry, 0);
}

void dc_filters_before_masks(const dc_process *process, const dc_node_gpus *node,
                             dc_reasons *reasons)
{
    if (node->vendor == DC_VENDOR_CUDA) {
        /* NVIDIA's MPS guide, "CUDA_VISIBLE_DEVICES": clients count within the server's list. */
        const char *mps = dc_process_find(process, "CUDA_MPS_PIPE_DIRECTORY");
        if (mps)
            dc_reason_add(reasons, DC_WHY_MPS, mps, 0);
        note_container(dc_process_find(process, "NVIDIA_VISIBLE_DEVICES"), node->count, reasons);
    } else if (node->vendor == DC_VENDOR_HIP) {
        note_container(dc_process_find(process, "AMD_VISIBLE_DEVICES"), node->count, reasons);
    } else if (dc_filters_flatten_tiles(process) &&
               strchr(value_of(process, "ZE_AFFINITY_MASK"), '.')) {
        dc_reason_add(reasons, DC_WHY_FLAT_TILES, dc_process_find(process, "ZE_AFFINITY_MASK"), 0);
    }
}

typedef struct {
    bool all, unverified, by_index;
    bool indices[DC_NODE_GPUS_MAX];
} selector;

/* One of the devices that follow "level_zero:" or "*:". */
static void read_device(dc_span device, bool any_backend, selector *out)
{
    dc_number index = dc_number_read(device.start);
    if (dc_setting_is(device, "gpu") || dc_setting_is(device, "*")) {
        out->all = true;
    } else if (!any_backend && index.fits_int && index.end == device.start + device.length &&
               (uint32_t)index.value < DC_NODE_GPUS_MAX) {
        out->indices[index.value] = out->by_index = true;
    } else if (!dc_setting_is(device, "cpu") && !dc_setting_is(device, "fpga")) {
        out->unverified = true;
    }
}

/* intel/llvm, sycl/doc/EnvironmentVariables.md: terms of BACKEND:DEVICE,... between semicolons.
 * Kokkos 4.6.01 uses only Level Zero's GPUs (SYCL/Kokkos_SYCL.cpp, get_sycl_devices()). */
static selector read_selector(const char *text)
{
    selector read = {.unverified = strchr(text, '!')};
    while (*text) {
        dc_span backend = {text, strcspn(text, ":;")};
        bool any_backend = dc_setting_is(backend, "*");
        for (text += backend.length; *text == ':' || *text == ',';) {
            dc_span device = {text + 1, strcspn(text + 1, ",;")};
            if (any_backend || dc_setting_is(backend, "level_zero"))
                read_device(device, any_backend, &read);
            text = device.start + device.length;
        }
        text += *text == ';';
    }
    read.unverified |= !read.all && !read.by_index;
    return read;
}

void dc_filters_select(const dc_process *process, dc_visible *visible)
{
    const char *entry = dc_process_find(process, "ONEAPI_DEVICE_SELECTOR");
    if (!entry)
        return;
    selector read = read_selector(dc_process_value(entry));
    if (read.unverified)
        dc_reason_add(&visible->reasons, DC_WHY_UNVERIFIED, entry, 0);
    if (read.all || visible->reasons.outcome != DC_DECIDED)
        return;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < visible->count; i++)
        if (read.indices[i])
            visible->gpus[kept++] = visible->gpus[i];
    visible->count = kept;
    dc_reason_add(&visible->reasons, kept ? DC_WHY_MASK : DC_WHY_NO_GPU, entry, (int32_t)kept);
}
