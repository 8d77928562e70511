/* Follows Slurm 24.11, src/plugins/gres/common/gres_common.c, gres_common_gpu_set_env() and
 * common_gres_set_env(). */
#include "ref/placement/allocation.h"

#include "ref/launcher.h"
#include "ref/number.h"

static void mark(const char *entry, bool gpus[DC_NODE_GPUS_MAX])
{
    for (const char *text = dc_process_value(entry); text;) {
        dc_number gpu = dc_number_read(text);
        if (gpu.fits_int && (uint32_t)gpu.value < DC_NODE_GPUS_MAX)
            gpus[gpu.value] = true;
        text = *gpu.end == ',' ? gpu.end + 1 : NULL;
    }
}

static uint32_t count_given(const dc_allocation *allocation)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < DC_NODE_GPUS_MAX; i++)
        count += allocation->given[i];
    return count;
}

void dc_allocation_add(dc_allocation *allocation, const dc_process *process)
{
    /* The batch shell's list is of its own node, yet every step inherits it. */
    const char *of_step = dc_process_find(process, "SLURM_STEP_GPUS");
    const char *of_job = dc_process_find(process, "SLURM_JOB_GPUS");
    mark(of_job, allocation->perhaps_given);
    const char *here = of_step ? of_step : of_job;
    mark(here, allocation->given);
    if (here)
        allocation->source = here;

    /* Slurm tells the count from 21.08. Before, only a task that is not bound lists them all. */
    const char *count = dc_process_value(dc_process_find(process, "SLURM_GPUS_ON_NODE"));
    int64_t number;
    if (count && dc_setting_integer(count, 1, DC_NODE_GPUS_MAX, &number) == DC_OK)
        allocation->count = (uint32_t)number;
    else if (!count && here && !dc_launcher_gpu_binding(process))
        allocation->count = count_given(allocation);
}

bool dc_allocation_excludes(const dc_allocation *allocation, uint32_t gpu)
{
    bool all_listed = allocation->count > 0 && count_given(allocation) >= allocation->count;
    return all_listed && gpu < DC_NODE_GPUS_MAX && !allocation->given[gpu] &&
           !allocation->perhaps_given[gpu];
}
