#include "src/command/placement/node.h"

#include <stdlib.h>
#include <string.h>

#include "ref/number.h"
#include "src/base/text/escape.h"
#include "src/base/text/terminal.h"
#include "src/command/placement/topology.h"
#include "src/inprocess/runtime/runtime.h"

/* hwloc lists a GPU once for each API that it was built with, and always as a PCI device. */
static const struct {
    unsigned pci_vendor;
    const char *apis[2];
} vendors[] = {
    [DC_VENDOR_CUDA] = {0x10de, {"cuda", "nvml"}},
    [DC_VENDOR_HIP] = {0x1002, {"rsmi"}},
    [DC_VENDOR_LEVEL_ZERO] = {0x8086, {"ze"}},
};

typedef struct {
    uint32_t count;
    hwloc_obj_t objects[DC_NODE_GPUS_MAX];
    uint64_t keys[DC_NODE_GPUS_MAX]; /* ascending */
} device_list;

static void insert(device_list *list, hwloc_obj_t device, uint64_t key)
{
    if (list->count == DC_NODE_GPUS_MAX)
        return;
    uint32_t place = list->count++;
    for (; place > 0 && list->keys[place - 1] > key; place--) {
        list->objects[place] = list->objects[place - 1];
        list->keys[place] = list->keys[place - 1];
    }
    list->objects[place] = device;
    list->keys[place] = key;
}

/* The PCI device that `device` is or belongs to, or NULL. */
static hwloc_obj_t card_of(hwloc_obj_t device)
{
    while (device->type == HWLOC_OBJ_OS_DEVICE)
        device = device->parent;
    return device->type == HWLOC_OBJ_PCI_DEVICE ? device : NULL;
}

#define TILES_MAX 16

/* The place of a device that is named API followed by N, or DC_NONE. "ze0.1" is a tile of ze0,
 * which counts in its device's stead or not at all. */
static long number_of(hwloc_obj_t device, const char *api, bool tiles)
{
    if (!device->name || strncmp(device->name, api, strlen(api)))
        return DC_NONE;
    dc_number number = dc_number_read(device->name + strlen(api));
    bool is_tile = *number.end == '.';
    dc_number tile = dc_number_read(is_tile ? number.end + 1 : "0");
    if (!number.fits_int || is_tile != tiles || *(is_tile ? tile.end : number.end))
        return DC_NONE;
    return (long)number.value * TILES_MAX + tile.value;
}

static device_list list_by_api(hwloc_topology_t topology, const char *api, bool tiles)
{
    device_list list = {0};
    for (hwloc_obj_t device = NULL; (device = hwloc_get_next_osdev(topology, device));)
        if (number_of(device, api, tiles) != DC_NONE)
            insert(&list, device, (uint64_t)number_of(device, api, tiles));
    return list;
}

static uint64_t address_of(hwloc_obj_t device)
{
    const struct hwloc_pcidev_attr_s *pci = &device->attr->pcidev;
    return (uint64_t)pci->domain << 24 | (uint64_t)pci->bus << 16 | (uint64_t)pci->dev << 8 |
           pci->func;
}

/* In bus order. A VGA device may be only the console, so those count just where there is no other.
 */
static device_list list_by_bus(hwloc_topology_t topology, unsigned pci_vendor, bool vga)
{
    device_list list = {0};
    for (hwloc_obj_t device = NULL; (device = hwloc_get_next_pcidev(topology, device));) {
        unsigned class = device->attr->pcidev.class_id;
        bool wanted = vga ? class == 0x0300 : class == 0x0302 || class == 0x0380 || class == 0x1200;
        if (wanted && device->attr->pcidev.vendor_id == pci_vendor)
            insert(&list, device, address_of(device));
    }
    return list;
}

/* By one API alone, so that each counts once: the fullest, since a mask may have cut CUDA's. */
static device_list list_gpus(hwloc_topology_t topology, dc_vendor vendor, bool vga, bool flat_tiles)
{
    device_list best = {0};
    if (flat_tiles && vendor == DC_VENDOR_LEVEL_ZERO)
        best = list_by_api(topology, vendors[vendor].apis[0], true);
    for (size_t i = 0; i < DC_COUNT(vendors->apis) && vendors[vendor].apis[i]; i++) {
        device_list list = list_by_api(topology, vendors[vendor].apis[i], false);
        if (list.count > best.count)
            best = list;
    }
    return best.count ? best : list_by_bus(topology, vendors[vendor].pci_vendor, vga);
}

static device_list find_gpus(hwloc_topology_t topology, dc_vendor wanted, bool flat_tiles,
                             dc_vendor *found)
{
    device_list best = {0};
    for (int vga = 0; vga < 2 && best.count == 0; vga++) {
        for (dc_vendor vendor = 0; vendor < DC_COUNT(vendors); vendor++) {
            device_list list = list_gpus(topology, vendor, vga, flat_tiles);
            if ((wanted == DC_ANY_VENDOR || wanted == vendor) && list.count > best.count) {
                best = list;
                *found = vendor;
            }
        }
    }
    return best;
}

/* Whether the GPUs are of several models; then they are put in bus order. */
static bool sort_if_unlike(device_list *list)
{
    device_list sorted = {0};
    bool unlike = false;
    for (uint32_t i = 0; i < list->count; i++) {
        hwloc_obj_t card = card_of(list->objects[i]);
        if (!card)
            return false;
        unlike |= card->attr->pcidev.device_id != card_of(list->objects[0])->attr->pcidev.device_id;
        insert(&sorted, list->objects[i], address_of(card));
    }
    if (unlike)
        *list = sorted;
    return unlike;
}

/* False for a UUID that no mask would take: one that was blanked before the file was shared, or the
 * one with dashes that hwloc 2.14 has from AMD SMI, which is not ROCr's. */
static bool take_uuid(hwloc_obj_t device, dc_node_gpu *out)
{
    const char *nvidia = hwloc_obj_get_info_by_name(device, "NVIDIAUUID");
    const char *amd = hwloc_obj_get_info_by_name(device, "AMDUUID");
    if (nvidia && nvidia[strspn(nvidia, "GPU-0")])
        snprintf(out->uuid, sizeof out->uuid, "%s", nvidia);
    else if (amd && amd[strspn(amd, "0")] && !strchr(amd, '-'))
        /* ROCr spells all 16 digits; hwloc drops leading zeros. */
        snprintf(out->uuid, sizeof out->uuid, "GPU-%016llx", strtoull(amd, NULL, 16));
    return *out->uuid;
}

static void describe(hwloc_topology_t topology, hwloc_obj_t device, dc_node_gpu *out)
{
    dc_topology_locate(topology, device, &out->around);
    bool named = take_uuid(device, out);
    hwloc_obj_t card = card_of(device);
    if (!card)
        return;
    const struct hwloc_pcidev_attr_s *pci = &card->attr->pcidev;
    snprintf(out->pci, sizeof out->pci, "%04x:%02x:%02x.%x", pci->domain & 0xffffu, pci->bus,
             pci->dev, pci->func);
    for (hwloc_obj_t other = card->io_first_child; other && !named; other = other->next_sibling)
        named = take_uuid(other, out);
}

static void number_cores(hwloc_topology_t topology, dc_node *node)
{
    hwloc_obj_t last = NULL;
    for (hwloc_obj_t pu = NULL; (pu = hwloc_get_next_obj_by_type(topology, HWLOC_OBJ_PU, pu));) {
        if (pu->os_index >= DC_CPUS_MAX)
            continue;
        hwloc_obj_t core = hwloc_get_ancestor_obj_by_type(topology, HWLOC_OBJ_CORE, pu);
        node->core_count += !core || core != last;
        node->core_of[pu->os_index] = (uint16_t)node->core_count;
        last = core;
    }
    node->has_topology = true;
}

static void summarize(dc_vendor vendor, uint32_t count, dc_node *node)
{
    node->summary = (dc_node_gpus){vendor, count, node->uuids};
    for (uint32_t i = 0; i < count; i++) {
        node->uuids[i] = node->gpus[i].uuid;
        if (!*node->uuids[i])
            node->summary.uuids = NULL;
        for (dc_node_gpu *earlier = node->gpus; earlier < &node->gpus[i]; earlier++)
            if (*earlier->pci && !strcmp(earlier->pci, node->gpus[i].pci))
                earlier->is_partition = node->gpus[i].is_partition = true;
    }
}

bool dc_node_from_file(const char *path, dc_vendor vendor, bool flat_tiles, dc_node *out)
{
    hwloc_topology_t topology = dc_topology_from_file(path);
    if (!topology)
        return false;
    dc_vendor found = DC_VENDOR_CUDA;
    device_list list = find_gpus(topology, vendor, flat_tiles, &found);
    out->has_unlike_gpus = found == DC_VENDOR_CUDA && sort_if_unlike(&list);
    for (uint32_t i = 0; i < list.count; i++)
        describe(topology, list.objects[i], &out->gpus[i]);
    number_cores(topology, out);
    summarize(found, list.count, out);
    hwloc_topology_destroy(topology);
    if (list.count == 0)
        dc_say("'%s' lists no GPU%s; write it on a GPU node with `lstopo --whole-io FILE.xml`",
               dc_shown(path).text, vendor == DC_ANY_VENDOR ? "" : " of that vendor");
    return list.count > 0;
}

/* Under `devcheck run` the runtime loads the checker, which would take `bind` for a second process
 * of its rank, and one that never ends. */
static void list_unwatched(dc_gpus *out)
{
    static const char name[] = "DEVCHECK_WITNESS";
    const char *before = getenv(name);
    setenv(name, "off", 1);
    dc_gpus_list(DC_GPUS_LOAD, out);
    if (before)
        setenv(name, before, 1);
    else
        unsetenv(name);
}

bool dc_node_from_machine(dc_vendor vendor, bool with_topology, dc_node *out)
{
    static dc_gpus listed;
    for (size_t i = 0; i < DC_MASK_COUNT; i++)
        unsetenv(dc_masks[i]);
    list_unwatched(&listed);
    dc_vendor found = listed.runtime ? listed.runtime->vendor : DC_VENDOR_CUDA;
    if (listed.count == 0 || (vendor != DC_ANY_VENDOR && vendor != found)) {
        dc_say("no GPU is found here (%s); describe the node with --gpus N or --topology XML",
               listed.count ? "the driver is another vendor's" : dc_shown(listed.why_none).text);
        return false;
    }
    hwloc_topology_t topology = with_topology ? dc_topology_of_machine() : NULL;
    for (uint32_t i = 0; i < listed.count; i++) {
        dc_node_gpu *gpu = &out->gpus[i];
        snprintf(gpu->uuid, sizeof gpu->uuid, "%s", listed.gpus[i].uuid);
        snprintf(gpu->pci, sizeof gpu->pci, "%s", listed.gpus[i].pci);
        gpu->is_partition = listed.gpus[i].is_partition;
        if (topology)
            dc_topology_locate_address(topology, gpu->pci, &gpu->around);
    }
    if (topology) {
        number_cores(topology, out);
        hwloc_topology_destroy(topology);
    }
    summarize(found, listed.count, out);
    return true;
}

dc_cpus dc_node_block(const dc_node *node, uint32_t index, uint32_t count)
{
    uint64_t first = (uint64_t)index * node->core_count / count;
    uint64_t end = ((uint64_t)index + 1) * node->core_count / count;
    dc_cpus cpus = {{0}};
    for (uint32_t cpu = 0; cpu < DC_CPUS_MAX; cpu++)
        if (node->core_of[cpu] == first + 1 ||
            (node->core_of[cpu] > first && node->core_of[cpu] <= end))
            dc_cpus_add(&cpus, cpu);
    return cpus;
}
