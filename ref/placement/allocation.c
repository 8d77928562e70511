/* Follows Slurm 24.11, src/plugins/gres/common/gres_common.c, gres_common_gpu_set_env() and
 * common_gres_set_env(). */
#include "ref/placement/allocation.h"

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

void dc_allocation_add(dc_allocation *allocation, const dc_process *process)
{
    const char *count = dc_process_value(dc_process_find(process, "SLURM_GPUS_ON_NODE"));
    int64_t number;
    if (!count || dc_setting_integer(count, 1, DC_NODE_GPUS_MAX, &number) != DC_OK)
        return;
    allocation->count = (uint32_t)number;

    /* The batch shell's list is of its own node, yet every step inherits it. */
    const char *of_step = dc_process_find(process, "SLURM_STEP_GPUS");
    const char *of_job = dc_process_find(process, "SLURM_JOB_GPUS");
    mark(of_job, allocation->perhaps_given);
    const char *here = of_step ? of_step : of_job;
    mark(here, allocation->given);
    if (here)
        allocation->source = here;
}

bool dc_allocation_excludes(const dc_allocation *allocation, uint32_t gpu)
{
    uint32_t listed = 0;
    for (uint32_t i = 0; i < DC_NODE_GPUS_MAX; i++)
        listed += allocation->given[i];
    bool all_listed = allocation->count > 0 && listed >= allocation->count;
    return all_listed && gpu < DC_NODE_GPUS_MAX && !allocation->given[gpu] &&
           !allocation->perhaps_given[gpu];
}
