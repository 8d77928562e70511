/* hwloc's view of a whole node, with what a cgroup withholds. For one thread. */
#ifndef DC_TOPOLOGY_H
#define DC_TOPOLOGY_H

#include <hwloc.h>

#include "ref/placement/cpus.h"

/* NULL if hwloc fails. */
hwloc_topology_t dc_topology_of_machine(void);

/* From what `lstopo FILE.xml` wrote, in any of hwloc's formats. NULL after a message. */
hwloc_topology_t dc_topology_from_file(const char *path);

void dc_topology_locate(hwloc_topology_t topology, hwloc_obj_t device, dc_surroundings *out);

/* The same by an address such as "0000:c1:00.0". Nothing is added if there is no such device. */
void dc_topology_locate_address(hwloc_topology_t topology, const char *pci, dc_surroundings *out);

#endif
