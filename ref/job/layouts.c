#include <stdlib.h>

#include "ref/job/job.h"

static bool is_shown(const dc_job_device *device)
{
    return device->is_used || device->marks;
}

static int compare_devices(const dc_job_device *a, const dc_job_device *b)
{
    if (!is_shown(a) || !is_shown(b))
        return DC_COMPARE(is_shown(a), is_shown(b));
    int order = DC_COMPARE(a->node_gpu, b->node_gpu);
    return order ? order : DC_COMPARE(a->marks, b->marks);
}

static int compare_processes(const dc_job_process *a, const dc_job_process *b)
{
    if (a->local_rank != b->local_rank)
        return DC_COMPARE(a->local_rank, b->local_rank);
    if (a->marks != b->marks)
        return DC_COMPARE(a->marks, b->marks);
    if (a->device_count != b->device_count)
        return DC_COMPARE(a->device_count, b->device_count);
    int order = 0;
    for (size_t i = 0; i < a->device_count && !order; i++)
        order = compare_devices(&a->devices[i], &b->devices[i]);
    return order ? order : dc_job_compare_cpus(a->cpus, b->cpus);
}

static int compare_uses(const dc_job_node *a, const dc_job_node *b)
{
    if (a->process_count != b->process_count)
        return DC_COMPARE(a->process_count, b->process_count);
    if (a->gpu_count != b->gpu_count)
        return DC_COMPARE(a->gpu_count, b->gpu_count);
    int order = DC_COMPARE(a->hidden_gpus, b->hidden_gpus);
    for (size_t i = 0; i < a->process_count && !order; i++)
        order = compare_processes(a->processes[i], b->processes[i]);
    return order;
}

static int compare_nodes(const void *first, const void *second)
{
    const dc_job_node *a = *(dc_job_node *const *)first, *b = *(dc_job_node *const *)second;
    int order = compare_uses(a, b);
    return order ? order : DC_COMPARE(a, b);
}

static unsigned gravest_mark(const dc_job_node *node)
{
    unsigned mark = 0;
    while (mark < DC_MARK_COUNT && !(node->marks >> mark & 1))
        mark++;
    return mark;
}

static int compare_layouts(const void *first, const void *second)
{
    const dc_job_layout *a = first, *b = second;
    int order = DC_COMPARE(gravest_mark(a->first), gravest_mark(b->first));
    if (!order)
        order = DC_COMPARE(b->count, a->count);
    return order ? order : DC_COMPARE(a->first, b->first);
}

void dc_job_build_layouts(dc_job *job, const dc_job_storage *storage)
{
    dc_job_node **sorted = storage->take(storage->context, job->node_count, sizeof(dc_job_node *));
    job->layouts = storage->take(storage->context, job->node_count, sizeof *job->layouts);
    for (size_t i = 0; i < job->node_count; i++)
        sorted[i] = &job->nodes[i];
    qsort(sorted, job->node_count, sizeof(dc_job_node *), compare_nodes);
    for (size_t i = 0; i < job->node_count; i++) {
        if (i == 0 || compare_uses(sorted[i - 1], sorted[i]))
            job->layouts[job->layout_count++].first = sorted[i];
        job->layouts[job->layout_count - 1].count++;
        sorted[i]->layout = SIZE_MAX;
    }
    qsort(job->layouts, job->layout_count, sizeof *job->layouts, compare_layouts);
    for (size_t i = 0; i < job->layout_count; i++)
        job->nodes[job->layouts[i].first - job->nodes].layout = i;
    for (size_t i = 0; i < job->node_count; i++)
        if (sorted[i]->layout == SIZE_MAX)
            sorted[i]->layout = sorted[i - 1]->layout;
}
