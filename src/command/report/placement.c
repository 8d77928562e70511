#include "src/command/report/placement.h"

#include <inttypes.h>

#include "src/command/placement/judge.h"
#include "src/command/report/coverage.h"
#include "src/command/report/names.h"

typedef struct {
    dc_stored_job *job;
    dc_judge judge;
    dc_merger findings; /* each record is the array of lines that go under the finding */
} judging;

static int64_t number_of(const dc_job_process *process)
{
    return process->rank == DC_NONE ? 0 : process->rank;
}

/* The first GPU that it used, or NULL. */
static const dc_seen_gpu *first_used(const dc_job_process *process)
{
    DC_EACH (seen, process->gpus)
        if (seen->is_used)
            return seen;
    return NULL;
}

/* The lines to fill if this is the first process with that finding, and otherwise NULL. */
static json_t *add_finding(judging *all, dc_rule rule, const dc_job_process *process,
                           const dc_phrase *what)
{
    dc_merged *entry = dc_merge(&all->findings, rule, what->text, 1,
                                (size_t)(process - all->job->processes.items));
    return entry->record ? NULL : (entry->record = json_array());
}

static dc_placement place(const dc_job_process *process)
{
    dc_process settings = dc_settings_of(process);
    dc_vendor vendor =
        dc_numbers_have(&process->types, DC_TYPE_SYCL) ? DC_VENDOR_LEVEL_ZERO
        : dc_numbers_have(&process->types, DC_TYPE_HIP) || process->gpu_type == DC_TYPE_HIP
            ? DC_VENDOR_HIP
            : DC_VENDOR_CUDA;
    int32_t count = first_used(process) ? (int32_t)process->gpus.count : DC_NONE;
    dc_placement placement = dc_place_observed(process->release, &settings, vendor, count);
    if (placement.reasons.outcome != DC_STOPS)
        return placement;
    /* It ran, so if flags would have stopped it, the program kept those from Kokkos. */
    settings.arguments = NULL;
    return dc_place_observed(process->release, &settings, vendor, count);
}

static bool was_told_by_name(const dc_placement *placement, const dc_job_process *process)
{
    for (const char **entry = process->variables.items; *entry; entry++)
        if (!strncmp(*entry, "KOKKOS_", strlen("KOKKOS_")))
            return true;
    for (const char **flag = process->flags.items; *flag; flag++)
        if (!strncmp(*flag, "--kokkos-", strlen("--kokkos-")))
            return true;
    for (size_t i = 0; i < placement->reasons.count; i++)
        if (placement->reasons.list[i].why == DC_WHY_CTEST)
            return true;
    return false;
}

/* With no setting of Kokkos's, a program is free to choose for itself, as long as it does not
 * crowd one GPU and leave another idle. */
static bool chose_badly(const judging *all, const dc_job_node *node, const dc_seen_gpu *used)
{
    return used->marks & DC_MARK_SHARED && node->idle_gpus &&
           !all->judge.verdict->leniency.allowed[DC_RULE_GPU_SHARED];
}

static void judge_choice(judging *all, const dc_job_node *node, dc_job_process *process,
                         const dc_placement *placement)
{
    const dc_seen_gpu *used = first_used(process);
    if (dc_numbers_have(&process->used, placement->ordinal) ||
        !(was_told_by_name(placement, process) || chose_badly(all, node, used)))
        return;
    process->marks |= DC_MARK_MISPLACED;
    dc_phrase what = {""};
    dc_phrase_add(&what, "ran on device %td, but the settings select device %" PRId32,
                  used - process->gpus.items, placement->ordinal);
    json_t *lines = add_finding(all, DC_RULE_ASSIGNMENT_MISMATCH, process, &what);
    for (size_t i = 0; lines && i < placement->reasons.count; i++)
        json_array_append_new(lines, dc_reason_text(process->release, &placement->reasons.list[i]));
}

static void judge_contexts(judging *all, dc_job_process *process)
{
    bool can_tell = false;
    DC_EACH (seen, process->gpus) {
        can_tell |= seen->has_context;
        if (!seen->has_context || seen->is_used)
            continue;
        seen->marks |= DC_MARK_STRAY;
        dc_phrase what = {""};
        dc_phrase_add(&what, "held a context on device %td and ran no work there",
                      seen - process->gpus.items);
        json_t *lines = add_finding(all, DC_RULE_STRAY_CONTEXT, process, &what);
        if (lines)
            json_array_append_new(lines, dc_json_format("on %s that is %s (%s)", process->host,
                                                        seen->gpu.uuid, seen->gpu.pci));
    }
    if (!can_tell)
        dc_coverage_limit(all->job, DC_RULE_STRAY_CONTEXT, process,
                          process->gpu_type == DC_TYPE_CUDA
                              ? "no list of contexts was left; it is made in Kokkos::finalize()"
                              : "the GPU runtime does not tell where a process holds contexts");
}

static void limit_rules(judging *all, const dc_job_process *process, dc_rule end,
                        const char *reason)
{
    for (dc_rule rule = DC_FIRST_PLACEMENT_RULE; rule < end; rule++)
        dc_coverage_limit(all->job, rule, process, reason);
}

static void limit_without_gpu(judging *all, const dc_job_process *process)
{
    dc_phrase why = {""};
    dc_phrase_add(&why, "the physical GPU is not known: %s",
                  process->gpus.count    ? "neither a witness nor the ids tell which was used"
                  : process->why_no_gpus ? process->why_no_gpus
                                         : "none was listed");
    limit_rules(all, process, DC_RULE_SETTING_MISREAD, why.text);
}

static void limit_without_flags(judging *all, const dc_job_process *process)
{
    for (dc_rule rule = DC_RULE_ASSIGNMENT_MISMATCH; rule < DC_FIRST_TOOL_RULE; rule++)
        if (rule != DC_RULE_FAR_GPU && rule != DC_RULE_STRAY_CONTEXT)
            dc_coverage_limit(all->job, rule, process, "the command line could not be read");
}

static void judge_settings(judging *all, const dc_job_node *node, dc_job_process *process)
{
    dc_placement placement = place(process);
    dc_judge_settings(&all->judge, number_of(process), &placement);
    if (!first_used(process))
        return;
    if (placement.ordinal != DC_NONE)
        judge_choice(all, node, process, &placement);
    else
        dc_coverage_limit(all->job, DC_RULE_ASSIGNMENT_MISMATCH, process,
                          "the settings select no certain device; `devcheck assign` says why");
}

static void judge_process(judging *all, const dc_job_node *node, dc_job_process *process)
{
    if (!dc_process_has_gpu_work(process) || !process->has_placement) {
        limit_rules(all, process, DC_FIRST_TOOL_RULE,
                    process->has_placement ? "no kernel ran on a GPU"
                                           : "no placement was recorded");
        return;
    }
    if (!first_used(process))
        limit_without_gpu(all, process);
    else
        judge_contexts(all, process);
    if (process->has_lost_flags)
        limit_without_flags(all, process);
    else
        judge_settings(all, node, process);
}

static void judge_locality(judging *all, const dc_job_node *node)
{
    DC_LIST(dc_gpu_site) sites = {0};
    DC_LIST(dc_gpu_use) uses = {0};
    DC_LIST(bool) far = {0};
    DC_EACH (site, node->gpus)
        *DC_APPEND(sites) = (dc_gpu_site){site->gpu.pci, site->gpu.cpus, site->gpu.package_cpus};
    DC_EACH (index, node->processes) {
        const dc_job_process *process = &all->job->processes.items[*index];
        DC_EACH (seen, process->gpus) {
            if (!seen->is_used)
                continue;
            *DC_APPEND(uses) = (dc_gpu_use){number_of(process), seen->site, process->cpus};
            *DC_APPEND(far) = false;
            if (!process->cpus || !seen->gpu.cpus)
                dc_coverage_limit(all->job, DC_RULE_FAR_GPU, process,
                                  process->is_virtual
                                      ? "virtual GPUs are near no CPU"
                                      : "the system does not tell which CPUs are near the GPU");
        }
    }
    if (uses.count)
        dc_judge_locality(&all->judge, &(dc_node_use){node->host, sites.items, sites.count,
                                                      uses.items, uses.count, far.items});
    const bool *is_far = far.items;
    DC_EACH (index, node->processes)
        DC_EACH (seen, all->job->processes.items[*index].gpus)
            if (seen->is_used && is_far && *is_far++)
                seen->marks |= DC_MARK_FAR;
    free(far.items);
    free(uses.items);
    free(sites.items);
}

static void report_merged(const judging *all)
{
    DC_EACH (entry, all->findings.entries) {
        json_t *finding = dc_verdict_add(
            all->judge.verdict, entry->rule, dc_rules[entry->rule].severity, (uint64_t)entry->count,
            dc_json_format("%s %s", dc_who(all->job, &entry->processes).text,
                           entry->key ? entry->key : "did so on other devices"));
        json_object_set(finding, "details", entry->record);
        json_object_set_new(finding, "ranks", dc_ranks_of(all->job, &entry->processes));
    }
}

void dc_placement_report(dc_stored_job *job, dc_verdict *verdict)
{
    judging all = {.job = job, .judge = dc_judge_new(verdict)};
    DC_EACH (node, job->nodes) {
        dc_progress("judging node %td of %zu", node - job->nodes.items + 1, job->nodes.count);
        DC_EACH (index, node->processes)
            judge_process(&all, node, &job->processes.items[*index]);
        judge_locality(&all, node);
    }
    dc_progress_clear();
    report_merged(&all);
    dc_merger_free(&all.findings);
    dc_judge_free(&all.judge);
}
