/* The rules about what a job was given and what it made of it: GPUs that are idle, unused, held by
 * others or not its own, and too few CPUs. */
#include <stdlib.h>

#include "ref/job/judges.h"

/* A control group shows a job only its own GPUs, and numbers them from 0. So a number is the
 * node's only if more GPUs can be seen than the job was given. A prediction cannot tell that from
 * the node's size, since it knows nothing of control groups. */
static bool is_outside_allocation(const dc_job_period *period, const dc_job_process *process,
                                  const dc_job_device *device)
{
    uint32_t given = period->allocation.count;
    bool sees_more =
        !process->predicted && period->node->gpu_count + period->node->hidden_gpus > given;
    return (sees_more || device->number >= (int32_t)given) &&
           dc_allocation_excludes(&period->allocation, (uint32_t)device->number);
}

static void judge_devices(const dc_job_period *period, dc_job_process *process)
{
    const dc_evidence *evidence = &process->evidence;
    /* A process that was cut short may not have got that far. */
    if (process->device_count > 0 && evidence->has_witness && !evidence->has_gpu_work &&
        !(process->marks & DC_MARK_INCOMPLETE))
        dc_job_raise(period, dc_job_finding_of(DC_RULE_GPU_UNUSED, process, NULL));
    process->has_allocation = period->allocation.count > 0;
    for (size_t i = 0; i < process->device_count; i++) {
        const dc_job_device *device = &process->devices[i];
        if (device->is_used && device->gpu->outsider)
            dc_job_raise(period, dc_job_finding_of(DC_RULE_GPU_CONTENDED, process, device));
        if (device->is_used && is_outside_allocation(period, process, device)) {
            dc_job_finding finding = dc_job_finding_of(DC_RULE_OUTSIDE_ALLOCATION, process, device);
            finding.reason.setting = period->allocation.source;
            finding.node_gpu = device->number;
            dc_job_raise(period, finding);
        }
    }
}

/* Without word from a scheduler, a GPU that masks hide from every rank may be someone else's. */
static uint32_t count_own_idle_gpus(const dc_job_period *period)
{
    if (period->allocation.count > 0 || period->processes[0]->predicted)
        return period->idle_gpus;
    uint32_t idle = 0;
    for (size_t i = 0; i < period->node->gpu_count; i++) {
        const dc_job_node_gpu *gpu = &period->node->gpus[i];
        idle += gpu->is_visible && !gpu->is_busy && !gpu->gpu->outsider;
    }
    return idle;
}

/* A test is not meant to fill a node. */
static void judge_idle(const dc_job_period *period)
{
    dc_job_finding finding = dc_job_finding_of(DC_RULE_GPU_IDLE, NULL, NULL);
    for (size_t i = 0; i < period->count; i++) {
        const dc_job_process *process = period->processes[i];
        dc_gap gap = dc_job_placement_gap(process, DC_RULE_GPU_IDLE);
        if (process->is_test || dc_evidence_coverage(gap) == DC_UNSEEN)
            return;
        finding.figures.ranks += gap == DC_GAP_NONE;
        if (!finding.process && gap == DC_GAP_NONE)
            finding.process = process;
    }
    finding.figures.idle = count_own_idle_gpus(period);
    finding.figures.gpus = period->busy_gpus + finding.figures.idle;
    if (finding.process && finding.figures.idle > 0)
        dc_job_raise(period, finding);
}

/* Raises cpus-shared if these ranks have fewer CPUs between them than threads. */
static bool judge_cpus_of(const dc_job_period *period, dc_job_process *const *ranks, size_t count)
{
    dc_cpus all = {{0}};
    uint64_t threads = 0;
    for (size_t i = 0; i < count; i++) {
        threads += ranks[i]->threads;
        for (size_t word = 0; word < DC_COUNT(all.words); word++)
            all.words[word] |= ranks[i]->cpus->words[word];
    }
    uint32_t cpus = dc_cpus_common(&all, &all);
    for (size_t i = 0; i < count && threads > cpus; i++) {
        dc_job_finding finding = dc_job_finding_of(DC_RULE_CPUS_SHARED, ranks[i], NULL);
        finding.count = i == 0;
        finding.figures =
            (dc_job_figures){.ranks = (uint32_t)count, .threads = (uint32_t)threads, .cpus = cpus};
        dc_job_raise(period, finding);
    }
    return threads > cpus;
}

static int compare_cpus(const void *first, const void *second)
{
    return dc_job_compare_cpus((*(dc_job_process *const *)first)->cpus,
                               (*(dc_job_process *const *)second)->cpus);
}

/* Ranks that are bound alike are judged first, and then all together. */
static void judge_cpus(const dc_job_period *period, dc_job_process **cohort, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!cohort[i]->cpus)
            return;
    qsort(cohort, count, sizeof(dc_job_process *), compare_cpus);
    bool has_fired = false;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && !compare_cpus(&cohort[first], &cohort[end]))
            end++;
        has_fired |= judge_cpus_of(period, cohort + first, end - first);
    }
    if (!has_fired)
        judge_cpus_of(period, cohort, count);
    dc_job_sort_by_cohort(cohort, count);
}

void dc_job_judge_resources(const dc_job_period *period)
{
    dc_job_process **all = period->processes;
    for (size_t i = 0; i < period->count; i++)
        judge_devices(period, all[i]);
    judge_idle(period);
    for (size_t first = 0, end; first < period->count; first = end) {
        end = dc_job_end_of_cohort(all, first, period->count);
        judge_cpus(period, all + first, end - first);
    }
}
