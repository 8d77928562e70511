/* The choices of a node's ranks, put before the judge that `run` and `assign` use. */
#include <stdlib.h>

#include "ref/job/node.h"
#include "src/inprocess/guard/attempt.h"

typedef struct {
    dc_job_process process;
    dc_job_device device;
    dc_job_gpu gpu;
} judged_rank;

static void describe(const dc_rank_choice *choice, int local_rank, judged_rank *out)
{
    static const char *const no_settings[] = {NULL};
    out->gpu = (dc_job_gpu){
        .uuid = choice->uuid, .pci = choice->pci, .is_partition = choice->is_partition};
    out->device = (dc_job_device){
        .gpu = &out->gpu, .number = choice->number, .is_used = true, .node_gpu = DC_NONE};
    out->process = (dc_job_process){.rank = choice->world_rank,
                                    .local_rank = local_rank,
                                    .evidence.has_gpu_work = choice->has_gpu,
                                    .settings.environment = no_settings,
                                    .devices = &out->device,
                                    .device_count = choice->has_gpu};
}

/* The marks on the devices say all that the guard needs. */
static void ignore(void *context, const dc_job_finding *finding)
{
    (void)context;
    (void)finding;
}

static void refuse_if_short(dc_attempt *attempt, const judged_rank *ranks, size_t gpus)
{
    dc_guard *guard = &attempt->guard;
    const judged_rank *mine = &ranks[guard->local_rank], *rival = NULL;
    for (const judged_rank *other = ranks; other < ranks + guard->local_size; other++)
        if (mine->device.marks & DC_MARK_SHARED && other != mine &&
            other->device.node_gpu == mine->device.node_gpu && guard->sharers++ == 0)
            rival = other;
    if (attempt->may_share)
        return;
    const char *plural = gpus == 1 ? "" : "s";
    if (rival)
        dc_attempt_refuse(attempt, DC_GUARD_TOO_MANY_RANKS,
                          "it would share %s (%s) with rank %d: the node's %d ranks would use %zu "
                          "GPU%s. " DC_SHARING_REMEDY,
                          guard->uuid, guard->pci, (int)rival->process.rank, guard->local_size,
                          gpus, plural);
    else if (guard->ordinal < 0 && gpus > 0)
        dc_attempt_refuse(
            attempt, DC_GUARD_TOO_MANY_RANKS,
            "it sees no GPU (%s): the node's %d ranks would use %zu GPU%s. " DC_SHARING_REMEDY,
            attempt->gpus.why_none, guard->local_size, gpus, plural);
    attempt->is_uncompared =
        guard->ordinal >= 0 && mine->device.node_gpu == DC_NONE && guard->local_size > 1;
}

void dc_attempt_compare(dc_attempt *attempt, const dc_rank_choice *choices)
{
    size_t count = (size_t)attempt->guard.local_size;
    judged_rank *ranks = calloc(count, sizeof *ranks);
    dc_job_node node = {.processes = calloc(count, sizeof(dc_job_process *)),
                        .process_count = count,
                        .gpus = calloc(count, sizeof *node.gpus)};
    if (ranks && node.processes && node.gpus) {
        for (size_t i = 0; i < count; i++) {
            describe(&choices[i], (int)i, &ranks[i]);
            node.processes[i] = &ranks[i].process;
        }
        dc_job_list_gpus(&node);
        dc_job_judge_node(&node, &(dc_job_sink){.raise = ignore});
        refuse_if_short(attempt, ranks, node.gpu_count);
    } else {
        dc_attempt_refuse(attempt, DC_GUARD_FAILED, "it is out of memory.");
    }
    free(ranks);
    free((void *)node.processes);
    free(node.gpus);
}
