/* The stand-in libnvidia-ml: the node's GPUs, which no mask hides, and the processes that hold a
 * context on each. The toolkit's smaller packages have no nvml.h, so the numbers and layouts here
 * are from the NVML API Reference Guide. */
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "src/sim/model/fault.h"
#include "src/sim/model/presence.h"
#include "src/sim/model/process.h"

enum {
    SUCCESS = 0,
    UNINITIALIZED = 1,
    INVALID_ARGUMENT = 2,
    NOT_SUPPORTED = 3,
    NOT_FOUND = 6,
    INSUFFICIENT_SIZE = 7,
    UNKNOWN = 999,
};

#define NO_INSTANCE 0xffffffffu
#define CONTEXT_BYTES ((unsigned long long)512 << 20)
#define WORD_BITS (8 * sizeof(unsigned long))

typedef struct {
    char short_address[16];
    unsigned domain, bus, slot, product, subsystem;
    char address[32];
} pci_info;

typedef struct {
    unsigned process;
    unsigned long long bytes;
    unsigned gpu_instance, compute_instance;
} process_info;

static atomic_int users;

#define TRY(action) return !users ? UNINITIALIZED : sim_fails(__func__) ? UNKNOWN : (action)
#define ON_GPU(action) TRY(gpu ? (action) : INVALID_ARGUMENT)
#define DONE(expression) ((void)(expression), SUCCESS)

int nvmlInit_v2(void)
{
    if (sim_fails(__func__))
        return UNKNOWN;
    sim_lock();
    if (!users)
        sim_node_unmasked(&sim_visible);
    users++;
    sim_unlock();
    return SUCCESS;
}

int nvmlInitWithFlags(unsigned flags)
{
    (void)flags;
    return nvmlInit_v2();
}

int nvmlShutdown(void)
{
    TRY(DONE(users--));
}

const char *nvmlErrorString(int result)
{
    return result == SUCCESS         ? "Success"
           : result == NOT_SUPPORTED ? "Not Supported"
                                     : "Unknown Error";
}

int nvmlDeviceGetCount_v2(unsigned *count)
{
    TRY(DONE(*count = (unsigned)sim_visible.count));
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, sim_gpu **gpu)
{
    TRY(index < (unsigned)sim_visible.count ? DONE(*gpu = &sim_visible.gpus[index])
                                            : INVALID_ARGUMENT);
}

int nvmlDeviceGetHandleByPciBusId_v2(const char *address, sim_gpu **gpu)
{
    int index = sim_node_find_pci(&sim_visible, address);
    TRY(index >= 0 ? DONE(*gpu = &sim_visible.gpus[index]) : NOT_FOUND);
}

int nvmlDeviceGetIndex(const sim_gpu *gpu, unsigned *index)
{
    ON_GPU(DONE(*index = (unsigned)gpu->index));
}

int nvmlDeviceGetMinorNumber(const sim_gpu *gpu, unsigned *minor)
{
    ON_GPU(DONE(*minor = (unsigned)gpu->index));
}

static int fits(int length, unsigned size)
{
    return (unsigned)length < size ? SUCCESS : INSUFFICIENT_SIZE;
}

int nvmlDeviceGetName(const sim_gpu *gpu, char *name, unsigned size)
{
    ON_GPU(fits(snprintf(name, size, SIM_GPU_NAME), size));
}

int nvmlDeviceGetUUID(const sim_gpu *gpu, char *uuid, unsigned size)
{
    ON_GPU(fits(snprintf(uuid, size, "GPU-%.8s-%.4s-%.4s-%.4s-%.12s", gpu->hex, gpu->hex + 8,
                         gpu->hex + 12, gpu->hex + 16, gpu->hex + 20),
                size));
}

static int locate(const sim_gpu *gpu, pci_info *out)
{
    *out = (pci_info){.domain = gpu->domain, .bus = gpu->bus, .slot = gpu->slot};
    snprintf(out->short_address, sizeof out->short_address, "%04X:%02X:%02X.0",
             gpu->domain & 0xffff, gpu->bus & 0xff, gpu->slot & 0xff);
    snprintf(out->address, sizeof out->address, "%08X:%02X:%02X.0", gpu->domain, gpu->bus,
             gpu->slot);
    return SUCCESS;
}

int nvmlDeviceGetPciInfo_v3(const sim_gpu *gpu, pci_info *pci)
{
    ON_GPU(locate(gpu, pci));
}

int nvmlDeviceGetMigMode(const sim_gpu *gpu, unsigned *current, unsigned *pending)
{
    ON_GPU(DONE(*current = *pending = 0));
}

int nvmlDeviceGetComputeMode(const sim_gpu *gpu, int *mode)
{
    ON_GPU(DONE(*mode = 0));
}

static int near_cpus(const sim_gpu *gpu, unsigned words, unsigned long *set)
{
    pci_info pci;
    char list[1024];
    locate(gpu, &pci);
    if (!devcheck_sim_near_cpus(pci.address, list, sizeof list))
        return NOT_SUPPORTED;
    memset(set, 0, words * sizeof *set);
    for (char *rest = list; rest; rest = *rest == ',' ? rest + 1 : NULL) {
        unsigned long first = strtoul(rest, &rest, 10);
        unsigned long last = *rest == '-' ? strtoul(rest + 1, &rest, 10) : first;
        for (unsigned long cpu = first; cpu <= last && cpu / WORD_BITS < words; cpu++)
            set[cpu / WORD_BITS] |= 1ul << cpu % WORD_BITS;
    }
    return SUCCESS;
}

int nvmlDeviceGetCpuAffinity(const sim_gpu *gpu, unsigned words, unsigned long *set)
{
    ON_GPU(near_cpus(gpu, words, set));
}

/* With DEVCHECK_SIM_MPS, every process is a client of MPS. */
static int list_processes(const sim_gpu *gpu, bool of_mps, unsigned *count, process_info *out)
{
    unsigned capacity = out ? *count : 0, *processes = sim_zeroed(capacity * sizeof *processes);
    const char *mps = getenv("DEVCHECK_SIM_MPS");
    bool has_mps = mps && !strcmp(mps, "1");
    *count = of_mps == has_mps ? (unsigned)sim_presence_list(gpu, processes, capacity) : 0;
    for (unsigned i = 0; i < *count && i < capacity; i++)
        out[i] = (process_info){processes[i], CONTEXT_BYTES, NO_INSTANCE, NO_INSTANCE};
    free(processes);
    return *count <= capacity ? SUCCESS : INSUFFICIENT_SIZE;
}

/* clang-format off */
#define PROCESS_LISTS(form) \
    int nvmlDeviceGetComputeRunningProcesses##form(const sim_gpu *gpu, unsigned *count, \
                                                   process_info *processes) \
    { ON_GPU(list_processes(gpu, false, count, processes)); } \
    int nvmlDeviceGetMPSComputeRunningProcesses##form(const sim_gpu *gpu, unsigned *count, \
                                                      process_info *processes) \
    { ON_GPU(list_processes(gpu, true, count, processes)); }

PROCESS_LISTS(_v2)
PROCESS_LISTS(_v3)
/* clang-format on */
