#include "src/command/placement/topology.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "src/base/system/file.h"
#include "src/base/text/escape.h"
#include "src/base/text/terminal.h"

/* This machine's for a NULL `xml`. */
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

/* hwloc 2 refuses hwloc 3's files by their number. Their tree of objects is the same but for
 * attributes that it passes over; what follows the tree differs, and is not needed here. */
static void lower_to_version_2(char *xml)
{
    static const char start[] = "<topology version=\"3.", end[] = "</object>";
    char *last = NULL;
    if (HWLOC_API_VERSION >= 0x30000 || strncmp(xml, start, strlen(start)))
        return;
    char *version = strchr(xml, '3');
    version[0] = '2';
    version[2] = '0';
    for (char *next = xml; (next = strstr(next, end)); next++)
        last = next + strlen(end);
    char *closing = last ? strstr(last, "</topology>") : NULL;
    if (closing)
        memset(last, ' ', (size_t)(closing - last));
}

hwloc_topology_t dc_topology_of_machine(void)
{
    return load(NULL);
}

hwloc_topology_t dc_topology_from_file(const char *path)
{
    size_t size;
    char *text = dc_file_load(path, &size);
    if (!text)
        return NULL;
    blank_comments(text);
    char *xml = strstr(text, "<topology");
    bool whole = xml && strstr(xml, "</topology>");
    if (whole)
        lower_to_version_2(xml);
    hwloc_topology_t topology = whole && !crashes_hwloc(xml) ? load(xml) : NULL;
    if (!topology)
        dc_say("'%s' %s", dc_shown(path).text,
               !xml     ? "is not an hwloc topology; `lstopo FILE.xml` writes one"
               : !whole ? "is cut short"
                        : "is a topology that hwloc " HWLOC_VERSION
                          " cannot read; HWLOC_XML_VERBOSE=1 may say why");
    free(text);
    return topology;
}

static void add_cpus(dc_cpus *cpus, hwloc_const_cpuset_t set)
{
    for (int cpu = hwloc_bitmap_first(set); cpu >= 0 && cpu < DC_CPUS_MAX;
         cpu = hwloc_bitmap_next(set, cpu))
        dc_cpus_add(cpus, (uint32_t)cpu);
}

void dc_topology_locate(hwloc_topology_t topology, hwloc_obj_t device, dc_surroundings *out)
{
    hwloc_obj_t beside = hwloc_get_non_io_ancestor_obj(topology, device);
    while (beside->parent && hwloc_bitmap_iszero(beside->cpuset))
        beside = beside->parent;
    hwloc_obj_t package = hwloc_get_ancestor_obj_by_type(topology, HWLOC_OBJ_PACKAGE, beside);
    add_cpus(&out->beside, beside->cpuset);
    add_cpus(&out->package, (package ? package : beside)->cpuset);
}

void dc_topology_locate_address(hwloc_topology_t topology, const char *pci, dc_surroundings *out)
{
    hwloc_obj_t device = hwloc_get_pcidev_by_busidstring(topology, pci);
    /* AMD gives a partition's number as its function, which the bus does not have. */
    char card[16];
    snprintf(card, sizeof card, "%.*s.0", (int)strcspn(pci, "."), pci);
    if (!device)
        device = hwloc_get_pcidev_by_busidstring(topology, card);
    if (device)
        dc_topology_locate(topology, device, out);
}
