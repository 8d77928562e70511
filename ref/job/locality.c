/* far-gpu and far-cpus: how a process's CPUs lie to its GPU. */
#include "ref/job/judges.h"

/* The first GPU that is nearer than all before it, and than the process's own. Any that has some of
 * the process's CPUs beside it is near enough. */
static int32_t find_nearest(const dc_job_node *node, const dc_cpus *cpus, int32_t own,
                            dc_distance least)
{
    int32_t nearest = own;
    for (size_t i = 0; i < node->gpu_count && least > DC_PARTLY_BESIDE; i++) {
        const dc_surroundings *around = node->gpus[i].gpu->around;
        dc_distance distance = around ? dc_cpus_distance(cpus, around) : DC_ELSEWHERE;
        if (distance < least) {
            least = distance;
            nearest = (int32_t)i;
        }
    }
    return nearest;
}

void dc_job_judge_locality(const dc_job_period *period, dc_job_process *process)
{
    for (size_t i = 0; process->cpus && i < process->device_count; i++) {
        dc_job_device *device = &process->devices[i];
        if (!device->is_used || device->node_gpu == DC_NONE || !device->gpu->around)
            continue;
        dc_distance distance = dc_cpus_distance(process->cpus, device->gpu->around);
        if (distance <= DC_PARTLY_BESIDE)
            continue;
        device->has_far_cpus = true;
        dc_job_raise(period, dc_job_finding_of(DC_RULE_FAR_CPUS, process, device));
        device->nearest = find_nearest(period->node, process->cpus, device->node_gpu, distance);
        if (device->nearest == device->node_gpu)
            continue;
        device->marks |= DC_MARK_FAR;
        dc_job_raise(period, dc_job_finding_of(DC_RULE_FAR_GPU, process, device));
    }
}
