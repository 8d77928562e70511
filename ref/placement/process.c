#include "ref/process.h"

#include <string.h>

#include "ref/launcher.h"
#include "ref/mask.h"

static bool starts_with(const char *text, const char *start)
{
    return !strncmp(text, start, strlen(start));
}

static bool is_named(const char *entry, const char *name)
{
    return *name && starts_with(entry, name) && entry[strlen(name)] == '=';
}

const char *dc_process_find(const dc_process *process, const char *name)
{
    const char *const *entry = process->environment;
    while (*entry && !is_named(*entry, name))
        entry++;
    return *entry;
}

const char *dc_process_value(const char *setting)
{
    const char *equals = setting ? strchr(setting, '=') : NULL;
    return equals ? equals + 1 : NULL;
}

bool dc_process_judges_variable(const char *entry)
{
    static const char *const names[] = {
        "KOKKOS_DEVICE_ID",        "KOKKOS_MAP_DEVICE_ID_BY",  "KOKKOS_VISIBLE_DEVICES",
        "KOKKOS_NUM_DEVICES",      "KOKKOS_RAND_DEVICES",      "KOKKOS_SKIP_DEVICE",
        "GPU_NOCONSTRAIN",         "CTEST_KOKKOS_DEVICE_TYPE", "CUDA_DEVICE_ORDER",
        "CUDA_MPS_PIPE_DIRECTORY", "ONEAPI_DEVICE_SELECTOR",   "SLURM_NODEID",
        "SLURM_GPUS_PER_TASK",     "SLURM_GPU_BIND",           "SLURM_TRES_BIND"};
    bool judged = starts_with(entry, "CTEST_RESOURCE_GROUP_");
    for (size_t i = 0; i < DC_COUNT(names); i++)
        judged |= is_named(entry, names[i]);
    for (size_t i = 0; i < DC_MASK_COUNT; i++)
        judged |= is_named(entry, dc_masks[i]);
    for (const dc_launcher *l = dc_launchers; l < dc_launchers + DC_LAUNCHER_COUNT; l++)
        judged |= is_named(entry, l->local_rank) || is_named(entry, l->local_size) ||
                  is_named(entry, l->world_rank) || is_named(entry, l->world_size);
    return judged;
}

bool dc_process_judges_flag(const char *argument)
{
    static const char *const starts[] = {
        "--kokkos-device",   "--device",   "--kokkos-num-devices",     "--num-devices",
        "--kokkos-ndevices", "--ndevices", "--kokkos-map-device-id-by"};
    bool judged = false;
    for (size_t i = 0; i < DC_COUNT(starts); i++)
        judged |= starts_with(argument, starts[i]);
    return judged;
}
