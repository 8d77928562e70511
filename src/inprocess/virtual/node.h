/* The virtual node: how many GPUs it has, their names, and which the mask leaves. Nothing here
 * starts the driver. Thread-safe. */
#ifndef DC_VIRTUAL_NODE_H
#define DC_VIRTUAL_NODE_H

#include <stdbool.h>

/* No real machine has this PCI domain, so nothing in sysfs is mistaken for a virtual GPU. */
#define DC_VIRTUAL_PCI_DOMAIN 0xdc00

/* How many the mask leaves. It is read once, on the first call, as the driver reads its own. */
int dc_node_visible(void);

/* Whether there are virtual GPUs and `ordinal` is one of them. */
bool dc_node_has(int ordinal);

/* The same for every process on a host, whatever its mask. */
void dc_node_uuid(int ordinal, char bytes[16]);
int dc_node_pci_bus(int ordinal);

/* From now on the driver is given a mask for the real GPUs, even without a shared runtime. */
void dc_node_shield_driver(void);

#endif
