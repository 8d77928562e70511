#include "src/inprocess/runtime/sycl/level_zero.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ref/devid.h"
#include "src/inprocess/runtime/names.h"
#include "src/inprocess/runtime/runtime.h"

#define DRIVERS_MAX 8

/* From ze_api.h of Level Zero 1.3, which added the call for the PCI address. */
enum {
    GPUS_ONLY = 1,
    DEVICE_PROPERTIES = 0x3,
    PCI_PROPERTIES = 0x10008,
    TYPE_GPU = 1
};

typedef struct {
    uint32_t structure;
    void *next;
    uint32_t type, vendor, device, flags, subdevice, clock_rate;
    uint64_t largest_allocation;
    uint32_t limits[7];
    uint64_t timer_resolution;
    uint32_t timestamp_bits[2];
    char uuid[16], name[256];
} device_properties;

typedef struct {
    uint32_t structure;
    void *next;
    uint32_t domain, bus, device, function;
    int32_t generation, width;
    int64_t bandwidth;
} pci_properties;

typedef struct {
    uint32_t (*init)(uint32_t flags);
    uint32_t (*get_drivers)(uint32_t *count, void **drivers);
    uint32_t (*get_devices)(void *driver, uint32_t *count, void **devices);
    uint32_t (*get_properties)(void *device, device_properties *out);
    uint32_t (*get_pci)(void *device, pci_properties *out);
} loader;

typedef struct {
    uint32_t count;
    void *devices[DC_GPUS_MAX];
} device_list;

static device_list shown_by_sycl;

void dc_level_zero_add_device(void *device)
{
    shown_by_sycl.devices[shown_by_sycl.count++] = device;
}

static bool open_loader(loader *out)
{
    void *library = dlopen("libze_loader.so.1", RTLD_LAZY);
    if (!library)
        return false;
    *out = (loader){dlsym(library, "zeInit"), dlsym(library, "zeDriverGet"),
                    dlsym(library, "zeDeviceGet"), dlsym(library, "zeDeviceGetProperties"),
                    dlsym(library, "zeDevicePciGetPropertiesExt")};
    return out->init && out->get_drivers && out->get_devices && out->get_properties;
}

/* The driver has applied ZE_AFFINITY_MASK and ZE_FLAT_DEVICE_HIERARCHY. */
static void list_devices(const loader *ze, device_list *out)
{
    void *drivers[DRIVERS_MAX];
    uint32_t driver_count = DRIVERS_MAX;
    out->count = 0;
    if (ze->init(GPUS_ONLY) != 0 || ze->get_drivers(&driver_count, drivers) != 0)
        return;
    for (uint32_t i = 0; i < driver_count && out->count < DC_GPUS_MAX; i++) {
        uint32_t count = DC_GPUS_MAX - out->count;
        if (ze->get_devices(drivers[i], &count, &out->devices[out->count]) == 0)
            out->count += count;
    }
}

/* False if only SYCL itself could tell, as where the selector splits a GPU. */
static bool apply_selector(device_list *list)
{
    const char *selector = getenv("ONEAPI_DEVICE_SELECTOR");
    if (!selector)
        return true;
    char entry[512];
    snprintf(entry, sizeof entry, "ONEAPI_DEVICE_SELECTOR=%s", selector);
    dc_visible left;
    dc_mask_apply(&(dc_process){.environment = (const char *[]){entry, NULL}},
                  &(dc_node_gpus){.vendor = DC_VENDOR_LEVEL_ZERO, .count = list->count}, &left);
    device_list before = *list;
    for (list->count = 0; list->count < left.count; list->count++) {
        dc_visible_gpu gpu = left.gpus[list->count];
        if (gpu.gpu == DC_NONE || gpu.tile != DC_NONE)
            return false;
        list->devices[list->count] = before.devices[gpu.gpu];
    }
    return left.reasons.outcome != DC_UNDECIDED;
}

static bool describe(const loader *ze, void *device, dc_gpu *out)
{
    device_properties properties = {.structure = DEVICE_PROPERTIES};
    pci_properties pci = {.structure = PCI_PROPERTIES};
    if (ze->get_properties(device, &properties) != 0 || properties.type != TYPE_GPU)
        return false;
    dc_gpu_name_uuid(out, properties.uuid);
    snprintf(out->name, sizeof out->name, "%.*s", (int)sizeof out->name - 1, properties.name);
    if (ze->get_pci && ze->get_pci(device, &pci) == 0) {
        char address[48];
        snprintf(address, sizeof address, "%x:%02x:%02x.%x", pci.domain, pci.bus, pci.device,
                 pci.function);
        dc_gpu_name_pci(out, address);
    }
    /* Tiles have their GPU's address. Intel's driver numbers them from 1 in the UUID's last byte
     * (compute-runtime, Device::generateUuidFromPciBusInfo), also where they are shown as GPUs. */
    out->is_partition = properties.uuid[sizeof properties.uuid - 1] != 0;
    return true;
}

static void list_gpus(dc_gpus_access access, dc_gpus *out)
{
    loader ze;
    device_list list = shown_by_sycl;
    bool asks_the_driver = list.count == 0;
    if ((asks_the_driver && access != DC_GPUS_LOAD) || !open_loader(&ze))
        return;
    out->type = DC_TYPE_SYCL;
    snprintf(out->why_none, sizeof out->why_none, "Level Zero shows no GPU");
    if (asks_the_driver)
        list_devices(&ze, &list);
    if (asks_the_driver && list.count > 0 && !apply_selector(&list)) {
        out->failed = true;
        snprintf(out->why_none, sizeof out->why_none,
                 "what ONEAPI_DEVICE_SELECTOR leaves cannot be told without SYCL");
        return;
    }
    for (uint32_t i = 0; i < list.count; i++)
        out->count += describe(&ze, list.devices[i], &out->gpus[out->count]);
}

/* SYCL has no current device: the program makes its queue, or gives Kokkos the ordinal. */
static bool select_gpu(const dc_gpus *gpus, uint32_t ordinal)
{
    return ordinal < gpus->count;
}

const dc_gpu_calls dc_level_zero_gpus = {.list = list_gpus, .select = select_gpu};
