/* Follows the NVML API Reference Guide. Its header is not among those of every toolkit, and `ps`
 * should work wherever the driver does, so the little that is used is declared here. */
#include <dlfcn.h>
#include <stdio.h>

#include "ref/devid.h"
#include "src/command/ps/monitor.h"

enum {
    SUCCESS = 0,
    NOT_SUPPORTED = 3,
    INSUFFICIENT_SIZE = 7,
    FUNCTION_NOT_FOUND = 13
};

typedef void *device;

typedef struct {
    char short_address[16];
    unsigned domain, bus, slot, product, subsystem;
    char address[32];
} pci_info;

typedef struct {
    unsigned pid;
    unsigned long long bytes; /* all ones if not known */
    unsigned gpu_instance, compute_instance;
} process_info;

typedef int process_lister(device, unsigned *, process_info *);

static struct {
    int (*nvmlInit_v2)(void);
    int (*nvmlShutdown)(void);
    int (*nvmlDeviceGetCount_v2)(unsigned *);
    int (*nvmlDeviceGetHandleByIndex_v2)(unsigned, device *);
    int (*nvmlDeviceGetUUID)(device, char *, unsigned);
    int (*nvmlDeviceGetName)(device, char *, unsigned);
    int (*nvmlDeviceGetPciInfo_v3)(device, pci_info *);
    int (*nvmlDeviceGetCpuAffinity)(device, unsigned, uint64_t *);
    int (*nvmlDeviceGetMigMode)(device, unsigned *, unsigned *);
    int (*nvmlDeviceGetMaxMigDeviceCount)(device, unsigned *);
    int (*nvmlDeviceGetMigDeviceHandleByIndex)(device, unsigned, device *);
    process_lister *nvmlDeviceGetComputeRunningProcesses_v2;
    process_lister *nvmlDeviceGetMPSComputeRunningProcesses_v2;
} nvml;
static void *library;

#define FIND(name) (*(void **)&nvml.name = dlsym(library, #name))
#define TRY(name, ...) (FIND(name) ? nvml.name(__VA_ARGS__) : FUNCTION_NOT_FOUND)
#define CALL(monitor, name, ...) dc_monitor_check(monitor, #name, TRY(name, __VA_ARGS__))

/* Driver 580 lists a client of MPS in both lists. In that of MPS it also lists, with no memory, a
 * process that has only started CUDA, such as torchrun itself. */
static void add_hold(dc_monitor *monitor, dc_monitor_hold hold)
{
    DC_EACH (listed, monitor->holds) {
        if (listed->pid == hold.pid && listed->gpu == hold.gpu) {
            listed->through_mps |= hold.through_mps;
            return;
        }
    }
    if (!hold.through_mps || hold.bytes > 0)
        *DC_APPEND(monitor->holds) = hold;
}

static int add_holds(dc_monitor *monitor, device gpu, process_lister *list, bool through_mps)
{
    process_info *processes = NULL;
    unsigned count = 0;
    int status = list ? list(gpu, &count, NULL) : FUNCTION_NOT_FOUND;
    /* More may start between one call and the next. */
    for (int tries = 0; status == INSUFFICIENT_SIZE && tries < 8; tries++) {
        free(processes);
        count = 2 * count + 16;
        processes = calloc(count, sizeof *processes);
        status = processes ? list(gpu, &count, processes) : INSUFFICIENT_SIZE;
    }
    for (unsigned i = 0; status == SUCCESS && processes && i < count; i++) {
        uint64_t bytes = processes[i].bytes == ~0ull ? 0 : processes[i].bytes;
        add_hold(monitor, (dc_monitor_hold){processes[i].pid, (uint32_t)monitor->gpus.count - 1,
                                            bytes, through_mps});
    }
    free(processes);
    return status;
}

/* `described` has what the card's instances have in common. */
static void add_gpu(dc_monitor *monitor, device gpu, dc_monitor_gpu described)
{
    if (!CALL(monitor, nvmlDeviceGetUUID, gpu, described.uuid, sizeof described.uuid))
        return;
    TRY(nvmlDeviceGetName, gpu, described.name, sizeof described.name);
    *DC_APPEND(monitor->gpus) = described;
    FIND(nvmlDeviceGetComputeRunningProcesses_v2);
    FIND(nvmlDeviceGetMPSComputeRunningProcesses_v2);
    dc_monitor_check(monitor, "nvmlDeviceGetComputeRunningProcesses",
                     add_holds(monitor, gpu, nvml.nvmlDeviceGetComputeRunningProcesses_v2, false));
    int status = add_holds(monitor, gpu, nvml.nvmlDeviceGetMPSComputeRunningProcesses_v2, true);
    if (status != NOT_SUPPORTED && status != FUNCTION_NOT_FOUND)
        dc_monitor_check(monitor, "nvmlDeviceGetMPSComputeRunningProcesses", status);
}

static void add_card(dc_monitor *monitor, device card, unsigned number)
{
    dc_monitor_gpu described = {.number = (int32_t)number};
    pci_info pci;
    if (TRY(nvmlDeviceGetPciInfo_v3, card, &pci) == SUCCESS)
        snprintf(described.pci, sizeof described.pci, "%04x:%02x:%02x.0", pci.domain & 0xffff,
                 pci.bus & 0xff, pci.slot & 0xff);
    if (TRY(nvmlDeviceGetCpuAffinity, card, DC_COUNT(described.beside.words),
            described.beside.words))
        described.beside = (dc_cpus){{0}};

    unsigned has_mig = 0, pending, slots = 0;
    if (TRY(nvmlDeviceGetMigMode, card, &has_mig, &pending) != SUCCESS || !has_mig) {
        add_gpu(monitor, card, described);
        return;
    }
    described.number = DC_NONE;
    described.is_partition = true;
    CALL(monitor, nvmlDeviceGetMaxMigDeviceCount, card, &slots);
    for (unsigned slot = 0; slot < slots; slot++) {
        device instance;
        if (TRY(nvmlDeviceGetMigDeviceHandleByIndex, card, slot, &instance) == SUCCESS)
            add_gpu(monitor, instance, described);
    }
}

void dc_monitor_read_nvml(dc_monitor *out)
{
    *out = (dc_monitor){.name = "nvml", .vendor = DC_VENDOR_CUDA, .type = DC_TYPE_CUDA};
    library = dc_monitor_open(out, (const char *const[]){"libnvidia-ml.so.1", NULL});
    if (!library || !CALL(out, nvmlInit_v2, ))
        return;
    unsigned count = 0;
    CALL(out, nvmlDeviceGetCount_v2, &count);
    for (unsigned number = 0; number < count; number++) {
        device card = NULL;
        if (CALL(out, nvmlDeviceGetHandleByIndex_v2, number, &card))
            add_card(out, card, number);
    }
    TRY(nvmlShutdown, );
}
