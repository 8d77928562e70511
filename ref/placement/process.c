#include "ref/process.h"

#include <string.h>

#include "ref/launcher.h"
#include "ref/mask.h"
#include "ref/number.h"

static bool starts_with(const char *text, const char *start)
{
    return !strncmp(text, start, strlen(start));
}

static bool is_named(const char *entry, const char *name)
{
    if (!name || !*name)
        return false;
    size_t length = 0;
    while (name[length] && name[length] == entry[length])
        length++;
    return !name[length] && entry[length] == '=';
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

/* Those that users type to choose a GPU, and so may mistype. */
static const char *const typed[] = {
    "CUDA_VISIBLE_DEVICES",     "ROCR_VISIBLE_DEVICES",   "HIP_VISIBLE_DEVICES",
    "ZE_AFFINITY_MASK",         "GPU_DEVICE_ORDINAL",     "ONEAPI_DEVICE_SELECTOR",
    "ZE_FLAT_DEVICE_HIERARCHY", "CUDA_DEVICE_ORDER",      "KOKKOS_DEVICE_ID",
    "KOKKOS_MAP_DEVICE_ID_BY",  "KOKKOS_VISIBLE_DEVICES", "GPU_NOCONSTRAIN"};

static const char *const also_selecting[] = {
    "KOKKOS_NUM_DEVICES",       "KOKKOS_RAND_DEVICES",     "KOKKOS_SKIP_DEVICE",
    "CTEST_KOKKOS_DEVICE_TYPE", "CUDA_MPS_PIPE_DIRECTORY", "SLURM_NODEID",
    "SLURM_GPUS_PER_TASK",      "SLURM_GPU_BIND",          "SLURM_TRES_BIND",
    "SLURMD_TRES_BIND",         "SLURM_TRES_PER_TASK"};

static const char *const also_affecting[] = {
    "NVIDIA_VISIBLE_DEVICES",  "AMD_VISIBLE_DEVICES",
    "SLURM_JOB_GPUS",          "SLURM_STEP_GPUS",
    "SLURM_GPUS_ON_NODE",      "OMP_NUM_THREADS",
    "KOKKOS_NUM_THREADS",      "KOKKOS_NUMA",
    "KOKKOS_DISABLE_WARNINGS", "KOKKOS_PRINT_CONFIGURATION",
    "KOKKOS_TUNE_INTERNALS"};

static bool is_among(const char *entry, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (is_named(entry, names[i]))
            return true;
    return false;
}

static bool numbers_ranks(const char *entry, const dc_launcher *l)
{
    const char *const names[] = {l->local_rank, l->local_size, l->world_rank, l->world_size};
    return is_among(entry, names, DC_COUNT(names));
}

bool dc_process_selects_gpu(const char *entry)
{
    /* Scripts compute names such as RANK for ends of their own, so those with a marker are left. */
    for (size_t i = 0; i < DC_LAUNCHER_LIMIT; i++)
        if (!dc_launchers[i].marker && numbers_ranks(entry, &dc_launchers[i]))
            return true;
    return starts_with(entry, "CTEST_RESOURCE_GROUP_") || is_among(entry, typed, DC_COUNT(typed)) ||
           is_among(entry, also_selecting, DC_COUNT(also_selecting));
}

bool dc_process_affects_placement(const char *entry)
{
    for (size_t i = 0; i < DC_LAUNCHER_LIMIT; i++)
        if (is_named(entry, dc_launchers[i].marker) || numbers_ranks(entry, &dc_launchers[i]) ||
            is_among(entry, dc_launchers[i].launch_name, DC_COUNT(dc_launchers[i].launch_name)))
            return true;
    return dc_process_selects_gpu(entry) || dc_process_near_miss(entry) ||
           is_among(entry, also_affecting, DC_COUNT(also_affecting));
}

bool dc_process_flag_selects_gpu(const char *argument)
{
    static const char *const starts[] = {
        "--kokkos-device",   "--device",   "--kokkos-num-devices",     "--num-devices",
        "--kokkos-ndevices", "--ndevices", "--kokkos-map-device-id-by"};
    for (size_t i = 0; i < DC_COUNT(starts); i++)
        if (starts_with(argument, starts[i]))
            return true;
    return false;
}

bool dc_process_flag_affects_placement(const char *argument)
{
    /* "-k on" is how LAMMPS and SPARTA are told to choose a device themselves. */
    return dc_process_flag_selects_gpu(argument) || starts_with(argument, "--kokkos-num-threads") ||
           !strcmp(argument, "-k") || !strcmp(argument, "-kokkos") || !strcmp(argument, "on");
}

bool dc_process_judges_variable(const char *entry)
{
    return dc_process_selects_gpu(entry);
}

bool dc_process_judges_flag(const char *argument)
{
    return dc_process_flag_selects_gpu(argument);
}

static int upper(char c)
{
    return c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c;
}

/* How many letters at the start of `written` are those of `name`, in either case. */
static size_t common_start(const char *written, const char *name)
{
    size_t length = 0;
    while (name[length] && upper(written[length]) == name[length])
        length++;
    return length;
}

static bool ends_alike(const char *written, const char *name)
{
    size_t length = common_start(written, name);
    return !name[length] && written[length] == '=';
}

/* A letter too few, too many or wrong, or two that have changed places. */
static bool is_one_slip_from(const char *entry, const char *name)
{
    size_t same = common_start(entry, name);
    const char *written = entry + same, *meant = name + same;
    if (ends_alike(written, meant + (*meant != '\0')))
        return true;
    if (*written == '=')
        return false;
    if (ends_alike(written + 1, meant))
        return true;
    if (!*meant)
        return false;
    bool swapped = upper(written[0]) == meant[1] && upper(written[1]) == meant[0];
    return ends_alike(written + 1, meant + 1) || (swapped && ends_alike(written + 2, meant + 2));
}

const char *dc_process_near_miss(const char *entry)
{
    if (!strchr(entry, '=') || is_among(entry, typed, DC_COUNT(typed)))
        return NULL;
    for (size_t i = 0; i < DC_COUNT(typed); i++)
        if (is_one_slip_from(entry, typed[i]))
            return typed[i];
    return NULL;
}

/* Kokkos 4.6.01, OpenMP/Kokkos_OpenMP_Instance.cpp, OpenMPInternal::initialize(). OMP_NUM_THREADS
 * lists a count for each level of nesting, the outermost first. */
int32_t dc_process_threads(const dc_process *process)
{
    const char *setting = dc_process_find(process, "KOKKOS_NUM_THREADS");
    for (const char *const *next = process->arguments; next && *next; next++)
        if (is_named(*next, "--kokkos-num-threads"))
            setting = *next;
    if (!setting)
        setting = dc_process_find(process, "OMP_NUM_THREADS");
    dc_number count = dc_number_read(setting ? dc_process_value(setting) : "");
    return count.fits_int && count.value > 0 ? count.value : DC_NONE;
}
