/* Follows rocm_smi.h of ROCm SMI, releases 5 to 7. The little that is used is declared here, so
 * that `ps` works wherever ROCm is installed. */
#include <dlfcn.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "ref/devid.h"
#include "src/command/ps/monitor.h"

enum {
    SUCCESS = 0,
    NOT_FOUND = 10, /* the process has ended */
    INSUFFICIENT_SIZE = 11,
    UNKNOWN_ERROR = -1
};

typedef struct {
    uint32_t pid, address_space;
    uint64_t bytes, copy_time;
    uint32_t occupancy;
} process_info;

static struct {
    int (*rsmi_init)(uint64_t);
    int (*rsmi_shut_down)(void);
    int (*rsmi_num_monitor_devices)(uint32_t *);
    int (*rsmi_dev_unique_id_get)(uint32_t, uint64_t *);
    int (*rsmi_dev_pci_id_get)(uint32_t, uint64_t *);
    int (*rsmi_dev_name_get)(uint32_t, char *, size_t);
    int (*rsmi_compute_process_info_get)(process_info *, uint32_t *);
    int (*rsmi_compute_process_gpus_get)(uint32_t, uint32_t *, uint32_t *);
} smi;
static void *library;

#define TRY(name, ...)                                                                             \
    ((*(void **)&smi.name = dlsym(library, #name)) ? smi.name(__VA_ARGS__) : UNKNOWN_ERROR)
#define CALL(monitor, name, ...) dc_monitor_check(monitor, #name, TRY(name, __VA_ARGS__))

static void add_gpu(dc_monitor *monitor, uint32_t number)
{
    dc_monitor_gpu *gpu = DC_APPEND(monitor->gpus);
    gpu->number = (int32_t)number;
    uint64_t id;
    if (TRY(rsmi_dev_unique_id_get, number, &id) == SUCCESS && id)
        snprintf(gpu->uuid, sizeof gpu->uuid, "GPU-%016" PRIx64, id);
    if (TRY(rsmi_dev_pci_id_get, number, &id) == SUCCESS)
        snprintf(gpu->pci, sizeof gpu->pci, "%04x:%02x:%02x.%x", (unsigned)(id >> 32 & 0xffff),
                 (unsigned)(id >> 8 & 0xff), (unsigned)(id >> 3 & 0x1f), (unsigned)(id & 7));
    TRY(rsmi_dev_name_get, number, gpu->name, sizeof gpu->name - 1);
    /* The partitions of a card differ in the function of their address at most. */
    for (dc_monitor_gpu *earlier = monitor->gpus.items; earlier < gpu; earlier++)
        if (*gpu->pci && !strncmp(earlier->pci, gpu->pci, strcspn(gpu->pci, ".")))
            earlier->is_partition = gpu->is_partition = true;
}

/* The GPUs on which the process has a queue. Its memory is told only for all of them together. */
static void add_holds(dc_monitor *monitor, uint32_t pid)
{
    uint32_t gpus[DC_NODE_GPUS_MAX] = {0}, count = DC_COUNT(gpus);
    int status = TRY(rsmi_compute_process_gpus_get, pid, gpus, &count);
    if (status == NOT_FOUND || !dc_monitor_check(monitor, "rsmi_compute_process_gpus_get", status))
        return;
    for (uint32_t i = 0; i < count; i++)
        if (gpus[i] < monitor->gpus.count)
            *DC_APPEND(monitor->holds) = (dc_monitor_hold){.pid = pid, .gpu = gpus[i]};
}

static void add_processes(dc_monitor *monitor)
{
    uint32_t count = 0;
    if (!CALL(monitor, rsmi_compute_process_info_get, NULL, &count))
        return;
    count = 2 * count + 64; /* more may start meanwhile */
    process_info *processes = calloc(count, sizeof *processes);
    int status =
        processes ? TRY(rsmi_compute_process_info_get, processes, &count) : INSUFFICIENT_SIZE;
    if (dc_monitor_check(monitor, "rsmi_compute_process_info_get", status) && processes)
        for (uint32_t i = 0; i < count; i++)
            add_holds(monitor, processes[i].pid);
    free(processes);
}

void dc_monitor_read_rocm_smi(dc_monitor *out)
{
    static const char *const libraries[] = {"librocm_smi64.so.7",
                                            "librocm_smi64.so.6",
                                            "librocm_smi64.so.5",
                                            "librocm_smi64.so.1",
                                            "/opt/rocm/lib/librocm_smi64.so",
                                            NULL};
    *out = (dc_monitor){.name = "rocm-smi", .vendor = DC_VENDOR_HIP, .type = DC_TYPE_HIP};
    library = dc_monitor_open(out, libraries);
    if (!library || !CALL(out, rsmi_init, 0))
        return;
    uint32_t count = 0;
    CALL(out, rsmi_num_monitor_devices, &count);
    for (uint32_t number = 0; number < count; number++)
        add_gpu(out, number);
    if (count > 0)
        add_processes(out);
    TRY(rsmi_shut_down, );
}
