/* A node's GPUs before any mask, and the CPUs around them. For one thread. */
#ifndef DC_NODE_H
#define DC_NODE_H

#include "ref/mask.h"
#include "src/base/system/cpus.h"

typedef struct {
    char uuid[48], pci[16]; /* each "" if not known */
    dc_surroundings around; /* empty if not known */
    bool is_partition;      /* others may have its address, and on AMD its UUID too */
} dc_node_gpu;

/* Start from {0}, on the heap or static: it is large and points into itself. */
typedef struct {
    dc_node_gpus summary; /* for dc_mask_apply() */
    dc_node_gpu gpus[DC_NODE_GPUS_MAX];
    const char *uuids[DC_NODE_GPUS_MAX];
    bool has_topology;
    bool has_unlike_gpus; /* of several models, and so numbered by address as CUDA may not */
    uint32_t core_count;
    uint16_t core_of[DC_CPUS_MAX]; /* for each CPU, its core, counted from 1; 0 if it is absent */
} dc_node;

#define DC_ANY_VENDOR ((dc_vendor)DC_NONE)

/* From an hwloc XML file: the GPUs of `vendor`, or of the one that has most. With `flat_tiles`,
 * each tile of an Intel GPU counts as one. False after a message. */
bool dc_node_from_file(const char *path, dc_vendor vendor, bool flat_tiles, dc_node *out);

/* The GPUs that this machine's driver lists and, if asked, hwloc's view of them. Removes the masks
 * from this process's environment, so copy them first. False after a message if there is no GPU. */
bool dc_node_from_machine(dc_vendor vendor, bool with_topology, dc_node *out);

/* The CPUs of one of `count` equal runs of cores. */
dc_cpus dc_node_block(const dc_node *node, uint32_t index, uint32_t count);

#endif
