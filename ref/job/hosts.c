/* Which processes ran on one node. A host name tells, but containers on one node may each have a
 * name of their own. Hosts that have a GPU in common are therefore one node. */
#include <stdlib.h>

#include "ref/job/job.h"

#define UUID_DIGITS_MIN 16 /* AMD's have as many, and NVIDIA's 32 */

/* That a process saw a GPU. */
typedef struct {
    const dc_job_gpu *gpu;
    const dc_job_process *process;
} sighting;

/* For each process, by its index, an earlier one of its node, or itself. */
typedef struct {
    const dc_job_process *processes;
    size_t *earlier;
} links;

static size_t first_of_node(const links *known, const dc_job_process *process)
{
    size_t index = (size_t)(process - known->processes);
    while (known->earlier[index] != index) {
        known->earlier[index] = known->earlier[known->earlier[index]];
        index = known->earlier[index];
    }
    return index;
}

static void join(const links *known, const dc_job_process *a, const dc_job_process *b)
{
    size_t first = first_of_node(known, a), second = first_of_node(known, b);
    known->earlier[first] = known->earlier[second] = first < second ? first : second;
}

static int compare_hosts(const void *first, const void *second)
{
    return dc_job_compare_texts((*(dc_job_process *const *)first)->host,
                                (*(dc_job_process *const *)second)->host);
}

static void join_by_name(const links *known, dc_job_process **all, size_t count)
{
    qsort(all, count, sizeof(dc_job_process *), compare_hosts);
    for (size_t i = 1; i < count; i++)
        if (!compare_hosts(&all[i - 1], &all[i]))
            join(known, all[i - 1], all[i]);
}

/* A GPU with no serial number has a short name or one of zeros, the same on every node. */
static bool is_unique_in_the_world(const dc_job_gpu *gpu)
{
    const char *digits = strchr(gpu->uuid, '-');
    return digits && strlen(digits) > UUID_DIGITS_MIN && digits[strspn(digits, "-0")];
}

static int compare_sightings(const void *first, const void *second)
{
    const sighting *a = first, *b = second;
    int order = dc_job_compare_texts(a->gpu->uuid, b->gpu->uuid);
    if (!order)
        order = dc_job_compare_texts(a->gpu->pci, b->gpu->pci);
    return order ? order : dc_job_compare_texts(a->process->machine, b->process->machine);
}

/* The GPU that a process used finds those that share it, and its first those that see the same. */
static void join_by_gpu(const links *known, dc_job_process *const *all, size_t count,
                        const dc_job_storage *storage)
{
    sighting *seen = storage->take(storage->context, 2 * count, sizeof *seen);
    size_t sightings = 0;
    for (size_t i = 0; i < count; i++) {
        const dc_job_device *used = dc_job_first_used(all[i]);
        if (used && is_unique_in_the_world(used->gpu))
            seen[sightings++] = (sighting){used->gpu, all[i]};
        if (used && is_unique_in_the_world(all[i]->devices->gpu))
            seen[sightings++] = (sighting){all[i]->devices->gpu, all[i]};
    }
    qsort(seen, sightings, sizeof *seen, compare_sightings);
    for (size_t i = 1; i < sightings; i++)
        if (!compare_sightings(&seen[i - 1], &seen[i]))
            join(known, seen[i - 1].process, seen[i].process);
}

/* Fills job->nodes, whose lists of processes share `room`. */
static void gather(dc_job *job, const links *known, dc_job_process **room,
                   const dc_job_storage *storage)
{
    size_t *sizes = storage->take(storage->context, job->process_count, sizeof *sizes);
    size_t nodes = 0;
    for (size_t i = 0; i < job->process_count; i++)
        if (!job->processes[i].is_forked)
            nodes += sizes[first_of_node(known, &job->processes[i])]++ == 0;
    job->nodes = storage->take(storage->context, nodes, sizeof *job->nodes);
    for (size_t i = 0; i < job->process_count; i++) {
        dc_job_process *process = &job->processes[i];
        if (process->is_forked)
            continue;
        if (sizes[i] > 0) {
            process->node = &job->nodes[job->node_count++];
            *process->node = (dc_job_node){.host = process->host, .processes = room};
            room += sizes[i];
        }
        process->node = job->processes[first_of_node(known, process)].node;
        process->node->processes[process->node->process_count++] = process;
    }
}

static void list_gpus(const dc_job *job, const dc_job_storage *storage)
{
    size_t most = 0;
    for (const dc_job_node *node = job->nodes; node < job->nodes + job->node_count; node++) {
        size_t devices = 0;
        for (size_t i = 0; i < node->process_count; i++)
            devices += node->processes[i]->device_count;
        most = devices > most ? devices : most;
    }
    dc_job_node_gpu *room = storage->take(storage->context, most, sizeof *room);
    for (dc_job_node *node = job->nodes; node < job->nodes + job->node_count; node++) {
        node->gpus = room;
        dc_job_list_gpus(node);
        node->gpus = storage->take(storage->context, node->gpu_count, sizeof *room);
        memcpy(node->gpus, room, node->gpu_count * sizeof *room);
    }
}

void dc_job_build_nodes(dc_job *job, const dc_job_storage *storage)
{
    links known = {job->processes,
                   storage->take(storage->context, job->process_count, sizeof(size_t))};
    dc_job_process **all =
        storage->take(storage->context, job->process_count, sizeof(dc_job_process *));
    size_t count = 0;
    for (size_t i = 0; i < job->process_count; i++) {
        known.earlier[i] = i;
        if (!job->processes[i].is_forked)
            all[count++] = &job->processes[i];
    }
    join_by_name(&known, all, count);
    join_by_gpu(&known, all, count, storage);
    gather(job, &known, all, storage);
    list_gpus(job, storage);
}
