#include <stdlib.h>

#include "ref/job/judges.h"
#include "ref/placement/identity.h"

static dc_gpu_identity identity_of(const dc_job_gpu *gpu, int32_t number)
{
    return (dc_gpu_identity){gpu->uuid, gpu->pci, number, gpu->is_partition};
}

/* By address, which gives identical nodes the same order. Partitions that share their names are
 * told apart by their numbers. */
static int compare_gpus(const void *first, const void *second)
{
    const dc_job_node_gpu *a = first, *b = second;
    int order = dc_job_compare_texts(a->gpu->pci, b->gpu->pci);
    if (!order)
        order = dc_job_compare_texts(a->gpu->uuid, b->gpu->uuid);
    if (order || a->number == b->number)
        return order;
    dc_gpu_identity one = identity_of(a->gpu, a->number), other = identity_of(b->gpu, b->number);
    return dc_gpu_same(&one, &other) == DC_SAME_GPU ? 0 : DC_COMPARE(a->number, b->number);
}

/* A host program may well see GPUs, through MPI for one; they are not idle for that. Nor does a GPU
 * count that could not be told from another. */
static bool counts_for_node(const dc_job_process *process, const dc_job_device *device)
{
    dc_gpu_identity identity = identity_of(device->gpu, device->number);
    return process->evidence.has_gpu_work && dc_gpu_same(&identity, &identity) == DC_SAME_GPU;
}

static dc_job_node_gpu *find_gpu(const dc_job_node *node, const dc_job_device *device)
{
    const dc_job_node_gpu key = {.gpu = device->gpu, .number = device->number};
    return bsearch(&key, node->gpus, node->gpu_count, sizeof key, compare_gpus);
}

static void sort_and_drop_repeats(dc_job_node *node, size_t count)
{
    qsort(node->gpus, count, sizeof *node->gpus, compare_gpus);
    node->gpu_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || compare_gpus(&node->gpus[node->gpu_count - 1], &node->gpus[i]))
            node->gpus[node->gpu_count++] = node->gpus[i];
        else if (node->gpus[i].number != DC_NONE)
            node->gpus[node->gpu_count - 1].number = node->gpus[i].number;
    }
}

void dc_job_list_gpus(dc_job_node *node)
{
    size_t count = node->gpu_count;
    for (size_t i = 0; i < node->process_count; i++) {
        const dc_job_process *process = node->processes[i];
        for (size_t j = 0; j < process->device_count; j++)
            if (counts_for_node(process, &process->devices[j]))
                node->gpus[count++] = (dc_job_node_gpu){.gpu = process->devices[j].gpu,
                                                        .number = process->devices[j].number};
    }
    sort_and_drop_repeats(node, count);
    for (size_t i = 0; i < node->process_count; i++) {
        const dc_job_process *process = node->processes[i];
        for (size_t j = 0; j < process->device_count; j++) {
            dc_job_device *device = &process->devices[j];
            device->node_gpu = counts_for_node(process, device)
                                   ? (int32_t)(find_gpu(node, device) - node->gpus)
                                   : DC_NONE;
        }
    }
}

static int compare_cohorts(const void *first, const void *second)
{
    const dc_job_process *a = *(dc_job_process *const *)first;
    const dc_job_process *b = *(dc_job_process *const *)second;
    if (a->scope != b->scope)
        return DC_COMPARE(a->scope, b->scope);
    if (a->cohort_started != b->cohort_started)
        return DC_COMPARE(a->cohort_started, b->cohort_started);
    if (a->cohort != b->cohort)
        return DC_COMPARE(a->cohort, b->cohort);
    return a->rank != b->rank ? DC_COMPARE(a->rank, b->rank) : DC_COMPARE(a->pid, b->pid);
}

void dc_job_sort_by_cohort(dc_job_process **processes, size_t count)
{
    qsort(processes, count, sizeof(dc_job_process *), compare_cohorts);
}

size_t dc_job_end_of_cohort(dc_job_process *const *processes, size_t first, size_t count)
{
    size_t end = first;
    while (end < count && processes[end]->cohort == processes[first]->cohort)
        end++;
    return end;
}

/* A process with no end may have lived for any time. */
static void time_cohort(dc_job_process **cohort, size_t count)
{
    int64_t started = INT64_MAX, ended = DC_NONE;
    for (size_t i = 0; i < count; i++) {
        int64_t end = cohort[i]->ended == DC_NONE ? INT64_MAX : cohort[i]->ended;
        started = cohort[i]->started < started ? cohort[i]->started : started;
        ended = end > ended ? end : ended;
    }
    for (size_t i = 0; i < count; i++) {
        cohort[i]->cohort_started = started;
        cohort[i]->cohort_ended = ended;
    }
}

static void order_in_time(dc_job_node *node)
{
    dc_job_process **all = node->processes;
    for (size_t i = 0; i < node->process_count; i++)
        all[i]->cohort_started = 0;
    dc_job_sort_by_cohort(all, node->process_count);
    for (size_t first = 0, end; first < node->process_count; first = end) {
        end = dc_job_end_of_cohort(all, first, node->process_count);
        time_cohort(all + first, end - first);
    }
    dc_job_sort_by_cohort(all, node->process_count);
}

/* How many processes from `first` on form one period. */
static size_t measure_period(const dc_job_node *node, size_t first)
{
    dc_job_process *const *all = node->processes;
    int64_t ended = all[first]->cohort_ended;
    size_t end = first + 1;
    for (; end < node->process_count && all[end]->scope == all[first]->scope; end++) {
        if (all[end]->cohort != all[end - 1]->cohort && all[end]->cohort_started >= ended)
            break;
        ended = all[end]->cohort_ended > ended ? all[end]->cohort_ended : ended;
    }
    return end - first;
}

static void survey_process(dc_job_period *period, const dc_job_process *process)
{
    for (size_t i = 0; i < process->device_count; i++) {
        const dc_job_device *device = &process->devices[i];
        if (device->node_gpu == DC_NONE)
            continue;
        dc_job_node_gpu *gpu = &period->node->gpus[device->node_gpu];
        gpu->is_visible = true;
        if (device->is_used || (process->has_unseen_work && device->has_context)) {
            period->busy_gpus += !gpu->is_busy;
            gpu->is_busy = true;
            gpu->marks &= ~(unsigned)DC_MARK_IDLE;
        }
    }
    if (process->has_placement)
        dc_allocation_add(&period->allocation, &process->settings);
}

/* A GPU that only an earlier or a later launch used was idle all the same. One that the scheduler
 * gave to another job was not the job's to use. */
static void survey(dc_job_period *period)
{
    const dc_job_node *node = period->node;
    for (size_t i = 0; i < node->gpu_count; i++)
        node->gpus[i].is_busy = node->gpus[i].is_visible = false;
    for (size_t i = 0; i < period->count; i++)
        survey_process(period, period->processes[i]);
    uint32_t usable = (uint32_t)(node->gpu_count + node->hidden_gpus);
    if (period->allocation.count > 0 && period->allocation.count < usable)
        usable = period->allocation.count;
    period->idle_gpus = usable > period->busy_gpus ? usable - period->busy_gpus : 0;
}

static void judge_period(dc_job_period *period)
{
    survey(period);
    dc_job_judge_sharing(period);
    for (size_t i = 0; i < period->count; i++) {
        dc_job_judge_settings(period, period->processes[i]);
        dc_job_judge_locality(period, period->processes[i]);
    }
    dc_job_judge_resources(period);
}

static size_t count_hidden_gpus(const dc_job_node *node)
{
    size_t most = node->gpu_count;
    for (size_t i = 0; i < node->process_count; i++) {
        const dc_job_process *process = node->processes[i];
        if (process->evidence.has_gpu_work && process->gpus_on_node > (int64_t)most)
            most = (size_t)process->gpus_on_node;
    }
    return most - node->gpu_count;
}

static void gather_marks(dc_job_node *node)
{
    node->idle_gpus = node->hidden_gpus;
    for (size_t i = 0; i < node->gpu_count; i++)
        node->idle_gpus += (node->gpus[i].marks & DC_MARK_IDLE) != 0;
    node->marks = node->idle_gpus ? DC_MARK_IDLE : 0;
    for (size_t i = 0; i < node->process_count; i++) {
        dc_job_process *process = node->processes[i];
        for (size_t j = 0; j < process->device_count; j++) {
            const dc_job_device *device = &process->devices[j];
            process->marks |= device->marks;
            if (device->node_gpu != DC_NONE)
                node->gpus[device->node_gpu].marks |= device->marks;
        }
        node->marks |= process->marks;
    }
}

void dc_job_judge_node(dc_job_node *node, const dc_job_sink *sink)
{
    node->hidden_gpus = count_hidden_gpus(node);
    for (size_t i = 0; i < node->gpu_count; i++)
        node->gpus[i].marks = DC_MARK_IDLE;
    order_in_time(node);
    for (size_t first = 0; first < node->process_count;) {
        dc_job_period period = {.node = node,
                                .sink = sink,
                                .processes = node->processes + first,
                                .count = measure_period(node, first)};
        for (size_t i = 0; i < period.count; i++)
            period.processes[i]->period = period.processes[0];
        judge_period(&period);
        first += period.count;
    }
    gather_marks(node);
}
