#include "src/command/placement/node.h"

#include <hwloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "ref/devid.h"
#include "src/base/system/file.h"
#include "src/base/text/escape.h"
#include "src/base/text/terminal.h"
#include "src/inprocess/runtime/gpus.h"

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
} device_list;

/* N for a device named API followed by N; "ze0.1" is a tile of ze0, and no device. */
static long number_of(hwloc_obj_t device, const char *api)
{
    if (!device->name || strncmp(device->name, api, strlen(api)))
        return DC_NONE;
    const char *digits = device->name + strlen(api);
    return *digits && !digits[strspn(digits, "0123456789")] ? strtol(digits, NULL, 10) : DC_NONE;
}

static device_list list_by_api(hwloc_topology_t topology, const char *api)
{
    device_list list = {0};
    for (hwloc_obj_t device = NULL; (device = hwloc_get_next_osdev(topology, device));) {
        long number = number_of(device, api);
        if (number == DC_NONE || list.count == DC_NODE_GPUS_MAX)
            continue;
        uint32_t place = list.count++;
        for (; place > 0 && number_of(list.objects[place - 1], api) > number; place--)
            list.objects[place] = list.objects[place - 1];
        list.objects[place] = device;
    }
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
        if (!wanted || device->attr->pcidev.vendor_id != pci_vendor ||
            list.count == DC_NODE_GPUS_MAX)
            continue;
        uint32_t place = list.count++;
        for (; place > 0 && address_of(list.objects[place - 1]) > address_of(device); place--)
            list.objects[place] = list.objects[place - 1];
        list.objects[place] = device;
    }
    return list;
}

/* By one API alone, so that each counts once: the fullest, since a mask may have cut CUDA's. */
static device_list list_gpus(hwloc_topology_t topology, dc_vendor vendor, bool vga)
{
    device_list best = {0};
    for (size_t i = 0; i < DC_COUNT(vendors->apis) && vendors[vendor].apis[i]; i++) {
        device_list list = list_by_api(topology, vendors[vendor].apis[i]);
        if (list.count > best.count)
            best = list;
    }
    return best.count ? best : list_by_bus(topology, vendors[vendor].pci_vendor, vga);
}

static device_list find_gpus(hwloc_topology_t topology, dc_vendor wanted, dc_vendor *found)
{
    device_list best = {0};
    for (int vga = 0; vga < 2 && best.count == 0; vga++) {
        for (dc_vendor vendor = 0; vendor < DC_COUNT(vendors); vendor++) {
            device_list list = list_gpus(topology, vendor, vga);
            if ((wanted == DC_ANY_VENDOR || wanted == vendor) && list.count > best.count) {
                best = list;
                *found = vendor;
            }
        }
    }
    return best;
}

static void add_cpus(dc_cpus *cpus, hwloc_const_cpuset_t set)
{
    for (int cpu = hwloc_bitmap_first(set); cpu >= 0 && cpu < DC_CPUS_MAX;
         cpu = hwloc_bitmap_next(set, cpu))
        dc_cpus_add(cpus, (uint32_t)cpu);
}

static void locate(hwloc_topology_t topology, hwloc_obj_t device, dc_surroundings *out)
{
    hwloc_obj_t beside = hwloc_get_non_io_ancestor_obj(topology, device);
    while (beside->parent && hwloc_bitmap_iszero(beside->cpuset))
        beside = beside->parent;
    hwloc_obj_t package = hwloc_get_ancestor_obj_by_type(topology, HWLOC_OBJ_PACKAGE, beside);
    add_cpus(&out->beside, beside->cpuset);
    add_cpus(&out->package, (package ? package : beside)->cpuset);
}

static bool take_uuid(hwloc_obj_t device, dc_node_gpu *out)
{
    const char *nvidia = hwloc_obj_get_info_by_name(device, "NVIDIAUUID");
    const char *amd = hwloc_obj_get_info_by_name(device, "AMDUUID");
    if (nvidia) {
        snprintf(out->uuid, sizeof out->uuid, "%s", nvidia);
    } else if (amd) {
        /* ROCr spells all 16 digits; hwloc drops leading zeros. */
        snprintf(out->uuid, sizeof out->uuid, "GPU-%016llx", strtoull(amd, NULL, 16));
    }
    return nvidia || amd;
}

static void describe(hwloc_topology_t topology, hwloc_obj_t device, dc_node_gpu *out)
{
    locate(topology, device, &out->around);
    bool named = take_uuid(device, out);
    hwloc_obj_t card = device->type == HWLOC_OBJ_PCI_DEVICE ? device : device->parent;
    if (card->type != HWLOC_OBJ_PCI_DEVICE)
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
    }
}

/* This machine's for a NULL `xml`. The whole node counts, also what a cgroup withholds. */
static hwloc_topology_t load(const char *xml)
{
    hwloc_topology_t topology;
    if (hwloc_topology_init(&topology) != 0)
        return NULL;
    if (hwloc_topology_set_flags(topology, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED) == 0 &&
        hwloc_topology_set_io_types_filter(topology, HWLOC_TYPE_FILTER_KEEP_ALL) == 0 &&
        (!xml || hwloc_topology_set_xmlbuffer(topology, xml, (int)strlen(xml) + 1) == 0) &&
        hwloc_topology_load(topology) == 0)
        return topology;
    hwloc_topology_destroy(topology);
    return NULL;
}

/* hwloc crashes on some damaged files, so a child tries first. */
static bool crashes_hwloc(const char *xml)
{
    pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        close(STDERR_FILENO);
        load(xml);
        _exit(0);
    }
    int status;
    return child > 0 && waitpid(child, &status, 0) == child && status != 0;
}

/* hwloc's own XML parser knows no comments. */
static void blank_comments(char *xml)
{
    for (char *end; (xml = strstr(xml, "<!--")) && (end = strstr(xml, "-->")); xml = end)
        memset(xml, ' ', (size_t)(end + strlen("-->") - xml));
}

static hwloc_topology_t load_file(const char *path)
{
    size_t size;
    char *text = dc_file_load(path, &size);
    if (!text)
        return NULL;
    blank_comments(text);
    const char *xml = strstr(text, "<topology");
    bool whole = xml && strstr(xml, "</topology>");
    hwloc_topology_t topology = whole && !crashes_hwloc(xml) ? load(xml) : NULL;
    if (!topology)
        dc_say("'%s' %s", dc_shown(path).text,
               !xml     ? "is not an hwloc topology; `lstopo FILE.xml` writes one"
               : !whole ? "is cut short"
               : strstr(xml, "<topology version=\"3")
                   ? "is in hwloc 3's format; add `--export-xml-flags v2` to lstopo"
                   : "is a topology that hwloc " HWLOC_VERSION
                     " cannot read; HWLOC_XML_VERBOSE=1 may say why");
    free(text);
    return topology;
}

bool dc_node_from_file(const char *path, dc_vendor vendor, dc_node *out)
{
    hwloc_topology_t topology = load_file(path);
    if (!topology)
        return false;
    dc_vendor found = DC_VENDOR_CUDA;
    device_list list = find_gpus(topology, vendor, &found);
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

bool dc_node_from_machine(dc_vendor vendor, bool with_topology, dc_node *out)
{
    static dc_gpus listed;
    for (size_t i = 0; i < DC_MASK_COUNT; i++)
        unsetenv(dc_masks[i]);
    dc_gpus_list(DC_GPUS_LOAD, &listed);
    dc_vendor found = listed.type == DC_TYPE_HIP ? DC_VENDOR_HIP : DC_VENDOR_CUDA;
    if (listed.count == 0 || (vendor != DC_ANY_VENDOR && vendor != found)) {
        dc_say("no GPU is found here (%s); describe the node with --gpus N or --topology XML",
               listed.count ? "the driver is another vendor's" : dc_shown(listed.why_none).text);
        return false;
    }
    hwloc_topology_t topology = with_topology ? load(NULL) : NULL;
    for (uint32_t i = 0; i < listed.count; i++) {
        dc_node_gpu *gpu = &out->gpus[i];
        snprintf(gpu->uuid, sizeof gpu->uuid, "%s", listed.gpus[i].uuid);
        snprintf(gpu->pci, sizeof gpu->pci, "%s", listed.gpus[i].pci);
        hwloc_obj_t device = topology ? hwloc_get_pcidev_by_busidstring(topology, gpu->pci) : NULL;
        if (device)
            locate(topology, device, &gpu->around);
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
