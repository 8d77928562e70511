#include "src/command/report/nodes.h"

#include <inttypes.h>

#include "src/command/report/coverage.h"

int dc_compare_launches(const dc_job_process *a, const dc_job_process *b)
{
    if (a->launch != b->launch)
        return !a->launch ? -1 : !b->launch ? 1 : strverscmp(a->launch, b->launch);
    return DC_COMPARE(a->size, b->size);
}

static int compare_processes(const void *first, const void *second, void *context)
{
    const dc_job_process *all = context;
    const dc_job_process *a = &all[*(const int64_t *)first], *b = &all[*(const int64_t *)second];
    int order = a->host == b->host ? dc_compare_launches(a, b) : strverscmp(a->host, b->host);
    if (!order)
        order = DC_COMPARE(a->rank, b->rank);
    if (!order)
        order = DC_COMPARE(a->started, b->started);
    return order ? order : DC_COMPARE(a, b);
}

typedef struct {
    dc_seen_gpu *seen;
} sighting;

/* By address, which gives identical nodes the same order. */
static int compare_sightings(const void *first, const void *second)
{
    const dc_job_gpu *a = &((const sighting *)first)->seen->gpu;
    const dc_job_gpu *b = &((const sighting *)second)->seen->gpu;
    if (a->pci != b->pci)
        return strcmp(a->pci, b->pci);
    return a->uuid == b->uuid ? 0 : strcmp(a->uuid, b->uuid);
}

static void find_sites(dc_stored_job *job, dc_job_node *node)
{
    DC_LIST(sighting) all = {0};
    int64_t most_on_node = 0;
    DC_EACH (index, node->processes) {
        dc_job_process *process = &job->processes.items[*index];
        /* A host program may well see GPUs, through MPI for one; they are not idle for that. */
        if (!dc_process_has_gpu_work(process))
            process->gpus.count = 0;
        else if (process->node_gpus > most_on_node)
            most_on_node = process->node_gpus;
        DC_EACH (seen, process->gpus)
            DC_APPEND(all)->seen = seen;
    }
    DC_SORT(all, compare_sightings);
    DC_EACH (each, all) {
        if (each == all.items || compare_sightings(each - 1, each))
            *DC_APPEND(node->gpus) = (dc_job_site){each->seen->gpu, DC_MARK_IDLE};
        each->seen->site = (uint32_t)node->gpus.count - 1;
        if (each->seen->is_used)
            node->gpus.items[each->seen->site].marks = 0;
    }
    free(all.items);
    if ((size_t)most_on_node > node->gpus.count)
        node->hidden_gpus = (size_t)most_on_node - node->gpus.count;
    node->idle_gpus = node->hidden_gpus;
    DC_EACH (site, node->gpus)
        node->idle_gpus += site->marks == DC_MARK_IDLE;
}

void dc_nodes_gather(dc_stored_job *job)
{
    dc_numbers order = {0};
    DC_EACH (process, job->processes)
        if (!process->is_forked)
            *DC_APPEND(order) = process - job->processes.items;
    if (order.count)
        qsort_r(order.items, order.count, sizeof *order.items, compare_processes,
                job->processes.items);
    const dc_job_process *before = NULL;
    DC_EACH (index, order) {
        dc_job_process *process = &job->processes.items[*index];
        if (!before || before->host != process->host)
            DC_APPEND(job->nodes)->host = process->host;
        else if (!dc_compare_launches(before, process) && before->rank == process->rank)
            process->turn = before->turn + 1;
        dc_job_node *node = &job->nodes.items[job->nodes.count - 1];
        *DC_APPEND(node->processes) = *index;
        before = process;
    }
    free(order.items);
    DC_EACH (node, job->nodes)
        find_sites(job, node);
}

static void gather_marks(dc_stored_job *job, dc_job_node *node)
{
    node->marks = node->idle_gpus ? DC_MARK_IDLE : 0;
    DC_EACH (index, node->processes) {
        dc_job_process *process = &job->processes.items[*index];
        DC_EACH (seen, process->gpus) {
            process->marks |= seen->marks;
            node->gpus.items[seen->site].marks |= seen->marks;
        }
        node->marks |= process->marks;
    }
}

/* Equal for nodes that are used alike. The caller frees it. */
static char *signature(const dc_stored_job *job, const dc_job_node *node)
{
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        abort();
    fprintf(stream, "%zu %zu", node->gpus.count, node->hidden_gpus);
    DC_EACH (index, node->processes) {
        const dc_job_process *process = &job->processes.items[*index];
        fprintf(stream, ";%" PRId64 " %p %x", process->local_rank, (const void *)process->cpus,
                process->marks);
        DC_EACH (seen, process->gpus)
            if (seen->is_used || seen->marks)
                fprintf(stream, " %td:%u:%x", seen - process->gpus.items, seen->site, seen->marks);
    }
    fclose(stream);
    return text;
}

static int compare_layouts(const void *first, const void *second)
{
    const dc_layout *a = first, *b = second;
    /* The lowest bit is the gravest mark, and none at all wraps round to come last. */
    unsigned gravest_a = (a->first->marks & -a->first->marks) - 1;
    unsigned gravest_b = (b->first->marks & -b->first->marks) - 1;
    if (gravest_a != gravest_b)
        return DC_COMPARE(gravest_a, gravest_b);
    return a->count != b->count ? DC_COMPARE(b->count, a->count) : DC_COMPARE(a->first, b->first);
}

void dc_nodes_fold(dc_stored_job *job)
{
    json_t *known = json_object();
    DC_EACH (node, job->nodes) {
        gather_marks(job, node);
        char *key = signature(job, node);
        if (!json_object_get(known, key)) {
            json_object_set_new_nocheck(known, key, json_integer((json_int_t)job->layouts.count));
            DC_APPEND(job->layouts)->first = node;
        }
        node->layout = (size_t)dc_number_at(known, key);
        job->layouts.items[node->layout].count++;
        free(key);
    }
    json_decref(known);

    dc_numbers moved_to = {0};
    DC_EACH (layout, job->layouts)
        *DC_APPEND(moved_to) = 0;
    DC_SORT(job->layouts, compare_layouts);
    for (size_t i = 0; i < moved_to.count; i++)
        moved_to.items[job->layouts.items[i].first->layout] = (int64_t)i;
    for (size_t i = 0; moved_to.items && i < job->nodes.count; i++)
        job->nodes.items[i].layout = (size_t)moved_to.items[job->nodes.items[i].layout];
    free(moved_to.items);
}
