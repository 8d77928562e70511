/* The stand-in librocm_smi64: the node's GPUs, which no mask hides, and the processes that use
 * each. The numbers and layouts are those of rocm_smi.h. */
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "src/sim/model/fault.h"
#include "src/sim/model/presence.h"
#include "src/sim/model/process.h"

enum {
    SUCCESS = 0,
    INVALID_ARGS = 1,
    INTERNAL_EXCEPTION = 6,
    INIT_ERROR = 8,
    NOT_FOUND = 10,
    INSUFFICIENT_SIZE = 11,
};

#define PROCESSES_MAX 4096
#define CONTEXT_BYTES ((uint64_t)512 << 20)

typedef struct {
    uint32_t process, address_space;
    uint64_t bytes, copy_microseconds;
    uint32_t compute_units;
} process_info;

static atomic_int users;

#define TRY(action) return !users ? INIT_ERROR : sim_fails(__func__) ? INTERNAL_EXCEPTION : (action)
#define ON_GPU(action) TRY(index < (uint32_t)sim_visible.count ? (action) : INVALID_ARGS)
#define DONE(expression) ((void)(expression), SUCCESS)

int rsmi_init(uint64_t flags)
{
    (void)flags;
    if (sim_fails(__func__))
        return INIT_ERROR;
    sim_lock();
    if (!users)
        sim_node_unmasked(&sim_visible);
    users++;
    sim_unlock();
    return SUCCESS;
}

int rsmi_shut_down(void)
{
    TRY(DONE(users--));
}

int rsmi_num_monitor_devices(uint32_t *count)
{
    TRY(DONE(*count = (uint32_t)sim_visible.count));
}

/* HIP's UUID is this number's digits. */
static uint64_t unique_id(const sim_gpu *gpu)
{
    uint64_t id = 0;
    for (size_t i = 0; i < sizeof id; i++)
        id = id << 8 | gpu->uuid[i];
    return id;
}

int rsmi_dev_unique_id_get(uint32_t index, uint64_t *id)
{
    ON_GPU(DONE(*id = unique_id(&sim_visible.gpus[index])));
}

static uint64_t packed_address(const sim_gpu *gpu)
{
    return (uint64_t)gpu->domain << 32 | gpu->bus << 8 | gpu->slot << 3;
}

int rsmi_dev_pci_id_get(uint32_t index, uint64_t *address)
{
    ON_GPU(DONE(*address = packed_address(&sim_visible.gpus[index])));
}

int rsmi_dev_name_get(uint32_t index, char *name, size_t size)
{
    ON_GPU((size_t)snprintf(name, size, SIM_GPU_NAME) < size ? SUCCESS : INSUFFICIENT_SIZE);
}

static size_t users_of(int index, unsigned *processes)
{
    size_t count = sim_presence_list(&sim_visible.gpus[index], processes, PROCESSES_MAX);
    return count < PROCESSES_MAX ? count : PROCESSES_MAX;
}

static bool is_among(unsigned process, const unsigned *processes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (processes[i] == process)
            return true;
    return false;
}

/* With no array this and the next only count. */
static int list_processes(process_info *out, uint32_t *count)
{
    unsigned all[PROCESSES_MAX], of_gpu[PROCESSES_MAX];
    uint32_t found = 0, capacity = out ? *count : 0;
    for (int index = 0; index < sim_visible.count; index++)
        for (size_t i = 0, users_count = users_of(index, of_gpu); i < users_count; i++)
            if (found < PROCESSES_MAX && !is_among(of_gpu[i], all, found))
                all[found++] = of_gpu[i];
    for (uint32_t i = 0; i < found && i < capacity; i++)
        out[i] = (process_info){.process = all[i], .bytes = CONTEXT_BYTES};
    *count = out && found > capacity ? capacity : found;
    return *count < found ? INSUFFICIENT_SIZE : SUCCESS;
}

static int list_gpus(uint32_t process, uint32_t *out, uint32_t *count)
{
    unsigned of_gpu[PROCESSES_MAX];
    uint32_t found = 0, capacity = out ? *count : 0;
    for (int index = 0; index < sim_visible.count; index++)
        if (is_among(process, of_gpu, users_of(index, of_gpu)) && found++ < capacity)
            out[found - 1] = (uint32_t)index;
    *count = out && found > capacity ? capacity : found;
    return found == 0 ? NOT_FOUND : *count < found ? INSUFFICIENT_SIZE : SUCCESS;
}

int rsmi_compute_process_info_get(process_info *processes, uint32_t *count)
{
    TRY(list_processes(processes, count));
}

int rsmi_compute_process_gpus_get(uint32_t process, uint32_t *indices, uint32_t *count)
{
    TRY(list_gpus(process, indices, count));
}
