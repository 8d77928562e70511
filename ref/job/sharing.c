/* gpu-shared. Two processes share a GPU if both use it, and they either were started together or
 * are known to have lived at the same time. */
#include <stdlib.h>

#include "ref/job/judges.h"

/* NULL unless the device is in use and is known to be one of the node's GPUs. */
static dc_job_node_gpu *gpu_in_use(const dc_job_period *period, const dc_job_device *device)
{
    return device->is_used && device->node_gpu != DC_NONE ? &period->node->gpus[device->node_gpu]
                                                          : NULL;
}

static void forget_users(const dc_job_node *node)
{
    for (size_t i = 0; i < node->gpu_count; i++) {
        node->gpus[i].user = NULL;
        node->gpus[i].sharers = (dc_job_figures){0};
    }
}

/* Short ranks may miss each other in time, yet they were meant to run together. */
static bool started_together(const dc_job_process *earlier, const dc_job_process *later)
{
    return earlier->cohort == later->cohort;
}

/* A process that has no end is not known to have lived past its start. */
static bool overlap(const dc_job_process *earlier, const dc_job_process *later)
{
    return later->started < earlier->ended;
}

/* A Kokkos program, and a script or tool without Kokkos that runs beside it as the same rank or as
 * none, are one user. Two of one kind are rivals, as the workers that a script spawns are. */
static bool are_one_rank(const dc_job_process *a, const dc_job_process *b)
{
    return a->evidence.has_kokkos != b->evidence.has_kokkos && a->rank == b->rank &&
           !dc_job_compare_texts(a->launch_name, b->launch_name);
}

typedef enum {
    EITHER_KIND,
    WITH_KOKKOS,
    WITHOUT_KOKKOS
} program_kind;

/* Compares each process with one earlier user of its GPU. In order of cohort that is the latest. In
 * order of start it is the one that ends last, which overlaps if any does. */
static void mark_pairs(const dc_job_period *period, bool by_time, program_kind kind)
{
    forget_users(period->node);
    for (size_t i = 0; i < period->count; i++) {
        dc_job_process *process = period->processes[i];
        if (kind == (process->evidence.has_kokkos ? WITHOUT_KOKKOS : WITH_KOKKOS))
            continue;
        for (size_t j = 0; j < process->device_count; j++) {
            dc_job_device *device = &process->devices[j];
            dc_job_node_gpu *gpu = gpu_in_use(period, device);
            if (!gpu || gpu->user == process)
                continue;
            if (gpu->user && (by_time ? overlap : started_together)(gpu->user, process) &&
                !are_one_rank(gpu->user, process)) {
                gpu->use->marks |= DC_MARK_SHARED;
                device->marks |= DC_MARK_SHARED;
            }
            if (!gpu->user || !by_time || process->ended > gpu->user->ended) {
                gpu->user = process;
                gpu->use = device;
            }
        }
    }
}

/* Without Kokkos, all that is judged is written at the first launch. A process that then leaves by
 * _exit() or exec(), as Python's workers do, has lost only its contexts and the time of its end. */
static bool lacks_only_its_end(const dc_job_process *process)
{
    return !process->evidence.has_kokkos && process->ended == DC_NONE && !process->predicted &&
           !process->is_snapshot && dc_job_first_used(process);
}

/* In order of cohort. A rank that ends otherwise than its peers was probably killed. */
static void excuse_missing_ends(const dc_job_period *period)
{
    dc_job_process **all = period->processes;
    for (size_t first = 0, end; first < period->count; first = end) {
        end = dc_job_end_of_cohort(all, first, period->count);
        bool are_alike = true;
        for (size_t i = first; i < end; i++)
            are_alike &= lacks_only_its_end(all[i]);
        for (size_t i = first; i < end && are_alike; i++)
            all[i]->marks &= ~(unsigned)DC_MARK_INCOMPLETE;
    }
}

static bool may_have_met(const dc_job_process *earlier, const dc_job_process *later)
{
    bool is_its_exec =
        earlier->pid == later->pid && !dc_job_compare_texts(earlier->host, later->host);
    return !is_its_exec && !are_one_rank(earlier, later);
}

/* In order of start. The time of the end is missed after all if a rival used the GPU later. */
static void miss_ends_before_rivals(const dc_job_period *period)
{
    forget_users(period->node);
    for (size_t i = period->count; i-- > 0;) {
        dc_job_process *process = period->processes[i];
        for (size_t j = 0; j < process->device_count; j++) {
            dc_job_node_gpu *gpu = gpu_in_use(period, &process->devices[j]);
            if (!gpu)
                continue;
            if (gpu->user && lacks_only_its_end(process) && may_have_met(process, gpu->user))
                process->marks |= DC_MARK_INCOMPLETE;
            if (!gpu->user || gpu->user->evidence.has_kokkos)
                gpu->user = process;
        }
    }
}

static int compare_starts(const void *first, const void *second)
{
    return DC_COMPARE((*(dc_job_process *const *)first)->started,
                      (*(dc_job_process *const *)second)->started);
}

static void count_sharer(const dc_job_period *period, dc_job_process *process,
                         const dc_job_device *device)
{
    dc_job_node_gpu *gpu = &period->node->gpus[device->node_gpu];
    if (!gpu->user) {
        gpu->user = process;
        gpu->sharers.through_mps = true;
    }
    gpu->sharers.ranks++;
    gpu->sharers.local_ranks |= UINT64_C(1) << (uint64_t)process->local_rank % 64;
    gpu->sharers.through_mps &= device->gpu->has_mps;
}

/* It counts once for the GPU, and names every sharer. */
static void raise_sharer(const dc_job_period *period, dc_job_process *process,
                         const dc_job_device *device)
{
    const dc_job_node_gpu *gpu = &period->node->gpus[device->node_gpu];
    dc_job_finding finding = dc_job_finding_of(DC_RULE_GPU_SHARED, process, device);
    finding.severity = period->idle_gpus ? DC_ERROR : DC_WARNING;
    finding.count = gpu->user == process;
    finding.node_gpu = device->node_gpu;
    finding.figures = gpu->sharers;
    finding.figures.gpus = period->busy_gpus + period->idle_gpus;
    finding.figures.idle = period->idle_gpus;
    dc_job_raise(period, finding);
}

static void visit_sharers(const dc_job_period *period,
                          void (*visit)(const dc_job_period *, dc_job_process *,
                                        const dc_job_device *))
{
    for (size_t i = 0; i < period->count; i++) {
        dc_job_process *process = period->processes[i];
        for (size_t j = 0; j < process->device_count; j++)
            if (process->devices[j].marks & DC_MARK_SHARED)
                visit(period, process, &process->devices[j]);
    }
}

void dc_job_judge_sharing(dc_job_period *period)
{
    mark_pairs(period, false, EITHER_KIND);
    excuse_missing_ends(period);
    qsort(period->processes, period->count, sizeof(dc_job_process *), compare_starts);
    /* Each kind on its own too, or one script could hide two programs from each other. */
    mark_pairs(period, true, EITHER_KIND);
    mark_pairs(period, true, WITH_KOKKOS);
    mark_pairs(period, true, WITHOUT_KOKKOS);
    miss_ends_before_rivals(period);
    dc_job_sort_by_cohort(period->processes, period->count);
    forget_users(period->node);
    visit_sharers(period, count_sharer);
    visit_sharers(period, raise_sharer);
}
