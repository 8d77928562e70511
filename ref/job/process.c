#include "ref/job/process.h"

#include <string.h>

int dc_job_compare_texts(const char *a, const char *b)
{
    return a && b && a != b ? strcmp(a, b) : DC_COMPARE(a != NULL, b != NULL);
}

int dc_job_compare_cpus(const dc_cpus *a, const dc_cpus *b)
{
    return a && b && a != b ? memcmp(a, b, sizeof *a) : DC_COMPARE(a != NULL, b != NULL);
}

const dc_job_device *dc_job_first_used(const dc_job_process *process)
{
    for (size_t i = 0; i < process->device_count; i++)
        if (process->devices[i].is_used)
            return &process->devices[i];
    return NULL;
}

bool dc_job_has_inherited_ranks(const dc_job_process *process, const dc_ranks *of_shell,
                                const char *launch)
{
    return process->rank != DC_NONE && process->launcher == of_shell->launcher &&
           process->rank == of_shell->world_rank && process->size == of_shell->world_size &&
           process->local_rank == of_shell->local_rank &&
           (!launch || dc_job_compare_texts(launch, process->launch_name) == 0);
}

/* How many devices the runtime that it used showed it. */
static int32_t count_devices(const dc_job_process *process)
{
    const dc_job_device *used = dc_job_first_used(process);
    if (!used)
        return DC_NONE;
    int32_t count = 0;
    for (size_t i = 0; i < process->device_count; i++)
        count += process->devices[i].type == used->type;
    return count;
}

dc_placement dc_job_placement(const dc_job_process *process)
{
    if (process->predicted)
        return *process->predicted;
    dc_process settings = process->settings;
    int32_t count = count_devices(process);
    if (!process->evidence.has_kokkos)
        return dc_place_without_kokkos(&settings, process->vendor, count);
    dc_placement placement = dc_place_observed(process->release, &settings, process->vendor, count);
    if (placement.reasons.outcome != DC_STOPS)
        return placement;
    /* It ran, so if flags would have stopped it, the program kept those from Kokkos. */
    settings.arguments = NULL;
    return dc_place_observed(process->release, &settings, process->vendor, count);
}
