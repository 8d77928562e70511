/* A node's GPUs and the processes that hold them, from a vendor's management library. That opens no
 * context and obeys no mask. For one thread. */
#ifndef DC_PS_MONITOR_H
#define DC_PS_MONITOR_H

#include "ref/mask.h"
#include "ref/placement/cpus.h"
#include "src/command/memory/list.h"

typedef struct {
    char uuid[96], pci[16], name[96]; /* each "" if not known */
    int32_t number;                   /* on the node; DC_NONE for a MIG instance */
    bool is_partition;
    dc_cpus beside; /* empty if the library does not say */
} dc_monitor_gpu;

/* That a process has a context on a GPU. */
typedef struct {
    int64_t pid;
    uint32_t gpu;   /* an index into the monitor's */
    uint64_t bytes; /* 0 if not known */
    bool through_mps;
} dc_monitor_hold;

/* Start from {0}. */
typedef struct {
    const char *name; /* "nvml" */
    dc_vendor vendor;
    uint32_t type; /* the Kokkos backend of its GPUs */
    bool is_simulated;
    DC_LIST(dc_monitor_gpu) gpus;
    DC_LIST(dc_monitor_hold) holds;
    char trouble[400]; /* why there are no GPUs, or why the lists are not whole; else "" */
} dc_monitor;

void dc_monitor_read_nvml(dc_monitor *out);
void dc_monitor_read_rocm_smi(dc_monitor *out);

/* From the first of those that lists a GPU. */
void dc_monitor_read(dc_monitor *out);
void dc_monitor_free(dc_monitor *monitor);

/* For the vendors' files: the first of the libraries, which end with NULL, that opens; or NULL,
 * with the trouble noted. It stays open. */
void *dc_monitor_open(dc_monitor *monitor, const char *const *libraries);

/* Notes the first trouble only. False unless `status` is 0, which is success to both vendors. */
bool dc_monitor_check(dc_monitor *monitor, const char *call, int status);

#endif
