#include "src/command/report/sharing.h"

#include "src/command/placement/judge.h"
#include "src/command/report/names.h"
#include "src/command/report/nodes.h"

typedef struct {
    const dc_job_process *process;
    dc_seen_gpu *seen;
} use;

typedef DC_LIST(use) use_list;

static use_list uses_on(const dc_stored_job *job, const dc_job_node *node)
{
    use_list uses = {0};
    DC_EACH (index, node->processes) {
        const dc_job_process *process = &job->processes.items[*index];
        DC_EACH (seen, process->gpus)
            if (seen->is_used)
                *DC_APPEND(uses) = (use){process, seen};
    }
    return uses;
}

static void mark_both(const use *a, const use *b)
{
    if (a->process == b->process)
        return;
    a->seen->marks |= DC_MARK_SHARED;
    b->seen->marks |= DC_MARK_SHARED;
}

/* Zero for ranks that were started together. */
static int compare_rounds(const dc_job_process *a, const dc_job_process *b)
{
    int order = dc_compare_launches(a, b);
    if (!order)
        order = DC_COMPARE(a->rank == DC_NONE, b->rank == DC_NONE);
    return order ? order : DC_COMPARE(a->turn, b->turn);
}

static int compare_turns(const void *first, const void *second)
{
    const use *a = first, *b = second;
    return a->seen->site != b->seen->site ? DC_COMPARE(a->seen->site, b->seen->site)
                                          : compare_rounds(a->process, b->process);
}

/* Short ranks may miss each other in time, yet they were meant to run together. */
static void mark_ranks_of_one_launch(use_list uses)
{
    DC_SORT(uses, compare_turns);
    for (size_t i = 1; i < uses.count; i++)
        if (!compare_turns(&uses.items[i - 1], &uses.items[i]))
            mark_both(&uses.items[i - 1], &uses.items[i]);
}

static int compare_starts(const void *first, const void *second)
{
    const use *a = first, *b = second;
    return a->seen->site != b->seen->site ? DC_COMPARE(a->seen->site, b->seen->site)
                                          : DC_COMPARE(a->process->started, b->process->started);
}

/* A process that left no end is not known to have lived past its start. */
static void mark_overlaps(use_list uses)
{
    DC_SORT(uses, compare_starts);
    const use *longest = NULL;
    DC_EACH (each, uses) {
        if (longest && longest->seen->site != each->seen->site)
            longest = NULL;
        if (longest && each->process->started < longest->process->ended)
            mark_both(longest, each);
        if (!longest || each->process->ended > longest->process->ended)
            longest = each;
    }
}

void dc_sharing_mark(dc_stored_job *job)
{
    DC_EACH (node, job->nodes) {
        use_list uses = uses_on(job, node);
        mark_ranks_of_one_launch(uses);
        mark_overlaps(uses);
        free(uses.items);
    }
}

static int compare_sites(const void *first, const void *second)
{
    const use *a = first, *b = second;
    int order = compare_turns(a, b);
    return order ? order : DC_COMPARE(a->process->rank, b->process->rank);
}

/* When the GPUs of a node were shared. */
typedef struct {
    const dc_job_process *first;
    int64_t start, end;
} period;

static period period_of_sharing(use_list uses)
{
    period shared = {NULL, INT64_MAX, DC_NONE};
    DC_EACH (each, uses) {
        if (!(each->seen->marks & DC_MARK_SHARED))
            continue;
        shared.first = shared.first ? shared.first : each->process;
        shared.start =
            each->process->started < shared.start ? each->process->started : shared.start;
        shared.end = each->process->ended > shared.end ? each->process->ended : shared.end;
    }
    return shared;
}

/* A GPU that only an earlier or a later launch used was idle all the same. */
static bool was_there(const dc_job_process *process, period shared)
{
    return !compare_rounds(process, shared.first) ||
           (process->started <= shared.end &&
            (process->ended >= shared.start || process->ended == DC_NONE));
}

/* True if a process had to go by its id. A GPU that is used but not shared gets one user. */
static bool judge_node(const dc_stored_job *job, const dc_job_node *node, dc_judge *judge)
{
    if (!(node->marks & DC_MARK_SHARED))
        return false;
    DC_LIST(dc_gpu_site) sites = {0};
    DC_LIST(dc_gpu_use) users = {0};
    DC_EACH (site, node->gpus)
        DC_APPEND(sites)->name = site->gpu.uuid;
    for (size_t i = 0; i < node->hidden_gpus; i++)
        DC_APPEND(sites)->name = "";
    use_list uses = uses_on(job, node);
    DC_SORT(uses, compare_sites);
    period shared = period_of_sharing(uses);
    bool has_pids = false;
    DC_EACH (each, uses) {
        const dc_job_process *process = each->process;
        bool shares = each->seen->marks & DC_MARK_SHARED;
        bool is_taken = node->gpus.items[each->seen->site].marks & DC_MARK_SHARED ||
                        (users.count && users.items[users.count - 1].site == each->seen->site);
        if (!shares && (is_taken || !shared.first || !was_there(process, shared)))
            continue;
        has_pids |= shares && process->rank == DC_NONE;
        *DC_APPEND(users) =
            (dc_gpu_use){.rank = process->rank == DC_NONE ? process->pid : process->rank,
                         .site = each->seen->site};
    }
    dc_judge_sharing(judge, &(dc_node_use){.host = node->host,
                                           .sites = sites.items,
                                           .site_count = sites.count,
                                           .uses = users.items,
                                           .use_count = users.count});
    free(uses.items);
    free(users.items);
    free(sites.items);
    return has_pids;
}

void dc_sharing_report(const dc_stored_job *job, dc_verdict *verdict)
{
    dc_judge judge = dc_judge_new(verdict);
    const json_t *findings = json_object_get(
        verdict->document, verdict->leniency.allowed[DC_RULE_GPU_SHARED] ? "allowed" : "findings");
    DC_EACH (layout, job->layouts) {
        size_t before = json_array_size(findings);
        bool has_pids = judge_node(job, layout->first, &judge);
        for (size_t i = before; i < json_array_size(findings); i++) {
            json_t *finding = json_array_get(findings, i);
            json_object_set_new(finding, "count", json_integer((json_int_t)layout->count));
            if (layout->count > 1)
                dc_finding_explain(
                    finding, dc_json_format("the same on %s like it",
                                            dc_counted((int64_t)layout->count - 1, "node").text));
            if (has_pids)
                dc_finding_explain(finding, json_string("processes that no launcher numbered go by "
                                                        "their ids; they ran at the same time"));
        }
    }
    dc_judge_free(&judge);
}
