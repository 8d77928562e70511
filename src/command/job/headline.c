/* The sentence with which a report opens: the costliest thing about the placement. */
#include "src/command/job/words.h"

static dc_phrase count_of(const dc_job_process *example, size_t count)
{
    return dc_counted((int64_t)count, example->rank == DC_NONE ? "process" : "rank");
}

/* The processes and the cases of all a rule's findings. */
typedef struct {
    size_t processes;
    int64_t cases, idle;
    const dc_job_finding *first;
} extent;

static extent extent_of(const dc_merged *merged, dc_rule rule)
{
    extent all = {0};
    DC_EACH (entry, merged->entries) {
        const dc_job_finding *finding = &(*entry)->finding;
        if (finding->rule != rule)
            continue;
        all.first = all.first ? all.first : finding;
        all.processes += (*entry)->processes.count;
        all.cases += finding->count;
        all.idle += finding->count * finding->figures.idle;
    }
    return all;
}

static dc_phrase tell_sharing(const dc_job *job, const extent *shared)
{
    size_t sharers = 0;
    int64_t idle = 0;
    for (size_t i = 0; i < job->process_count; i++)
        sharers += (job->processes[i].marks & DC_MARK_SHARED) != 0;
    for (size_t i = 0; i < job->node_count; i++)
        if (job->nodes[i].marks & DC_MARK_SHARED)
            idle += (int64_t)job->nodes[i].idle_gpus;
    if (shared->cases == 1 || !shared->first->figures.idle)
        idle = shared->first->figures.idle;
    dc_phrase line = count_of(shared->first->process, sharers);
    dc_phrase_add(&line, " share %s%s",
                  shared->cases == 1 ? "one GPU" : dc_counted(shared->cases, "GPU").text,
                  shared->first->figures.through_mps ? " through MPS" : "");
    if (idle)
        dc_phrase_add(&line, "; %s %s idle", dc_grouped(idle).text, idle == 1 ? "is" : "are");
    return line;
}

/* What holds when no rule has a finding. Nothing is said where the GPUs are not known. */
static dc_phrase tell_health(const dc_job *job)
{
    const dc_job_process *example = NULL;
    size_t users = 0;
    bool is_one_launch = true;
    for (size_t i = 0; i < job->process_count; i++) {
        const dc_job_process *process = &job->processes[i];
        dc_gap gap = dc_job_gap(process, DC_RULE_GPU_SHARED);
        if (dc_evidence_coverage(gap) == DC_UNSEEN)
            return (dc_phrase){""};
        if (gap)
            continue;
        example = example ? example : process;
        is_one_launch &= process->cohort == example->cohort;
        users++;
    }
    if (users < 2)
        return (dc_phrase){""};
    if (!is_one_launch)
        return (dc_phrase){"no GPU is shared"};
    dc_phrase line = count_of(example, users);
    dc_phrase_add(&line, " have a GPU each");
    return line;
}

/* A GPU that several launches in a row leave idle is still one. */
static int64_t count_idle(const dc_job *job, const dc_merged *merged)
{
    int64_t advised = extent_of(merged, DC_RULE_GPU_IDLE).idle, throughout = 0;
    for (size_t i = 0; i < job->node_count; i++)
        throughout += (int64_t)job->nodes[i].idle_gpus;
    return advised < throughout ? advised : throughout;
}

dc_phrase dc_words_headline(const dc_job *job, const dc_merged *merged)
{
    static const struct {
        dc_rule rule;
        const char *of_one, *of_many;
    } sentences[] = {
        {DC_RULE_ASSIGNMENT_ABORTS, "would stop before its first kernel",
         "would stop before their first kernel"},
        {DC_RULE_OUTSIDE_ALLOCATION, "uses a GPU that is not the job's",
         "use GPUs that are not the job's"},
        {DC_RULE_ASSIGNMENT_MISMATCH, "is not on the GPU that its settings select",
         "are not on the GPUs that their settings select"},
        {DC_RULE_GPU_UNUSED, "sees a GPU and does not use it", "see GPUs and use none"},
        {DC_RULE_GPU_CONTENDED, "shares its GPU with another job", "share GPUs with other jobs"},
        {DC_RULE_CPUS_SHARED, "has fewer CPUs than threads", "have fewer CPUs than threads"},
        {DC_RULE_FAR_CPUS, "runs far from its GPU", "run far from their GPUs"},
    };
    extent shared = extent_of(merged, DC_RULE_GPU_SHARED);
    if (shared.first)
        return tell_sharing(job, &shared);
    dc_phrase line = {""};
    for (size_t i = 0; i < DC_COUNT(sentences) && !*line.text; i++) {
        extent found = extent_of(merged, sentences[i].rule);
        if (found.first)
            dc_phrase_add(&line, "%s %s", count_of(found.first->process, found.processes).text,
                          found.processes == 1 ? sentences[i].of_one : sentences[i].of_many);
    }
    if (!*line.text)
        line = tell_health(job);
    int64_t idle = count_idle(job, merged);
    if (idle)
        dc_phrase_add(&line, "%s%s %s idle", *line.text ? "; " : "", dc_counted(idle, "GPU").text,
                      idle == 1 ? "is" : "are");
    return line;
}
