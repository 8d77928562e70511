/* Which rules a job gave a chance to fire. */
#include "ref/job/job.h"

static dc_gap identity_gap(const dc_job_process *process)
{
    if (!dc_job_first_used(process)) {
        if (process->predicted)
            return process->predicted->own_gpus ? DC_GAP_NUMBERED_BY_TASK
                                                : DC_GAP_GPUS_NOT_COMPARABLE;
        return process->device_count > 0 ? DC_GAP_GPU_NOT_TOLD : DC_GAP_NO_GPU_LIST;
    }
    for (size_t i = 0; i < process->device_count; i++)
        if (process->devices[i].is_used && process->devices[i].node_gpu == DC_NONE)
            return DC_GAP_GPUS_NOT_COMPARABLE;
    return DC_GAP_NONE;
}

static dc_gap device_gap(const dc_job_process *process, const dc_job_device *device, unsigned needs)
{
    if (!device->is_used)
        return needs & DC_NEEDS_CONTEXTS && process->has_unseen_work && device->has_context
                   ? DC_GAP_WITNESS_ENDED
                   : DC_GAP_NONE;
    if (needs & DC_NEEDS_LOCALITY && !device->gpu->around)
        return DC_GAP_NO_LOCALITY;
    if (needs & DC_NEEDS_OUTSIDERS && !device->gpu->has_outsiders_listed)
        return DC_GAP_OUTSIDERS_NOT_LISTED;
    if (needs & DC_NEEDS_ALLOCATION && device->number == DC_NONE)
        return DC_GAP_NO_ALLOCATION;
    return DC_GAP_NONE;
}

static dc_gap detail_gap(const dc_job_process *process, unsigned needs)
{
    if (needs & DC_NEEDS_SETTINGS && process->has_lost_flags)
        return DC_GAP_FLAGS_LOST;
    if (needs & DC_NEEDS_SELECTION && !process->has_selection)
        return DC_GAP_NO_SELECTION;
    if (needs & DC_NEEDS_CONTEXTS && !process->has_contexts)
        return process->tells_contexts ? DC_GAP_CONTEXTS_NOT_LISTED : DC_GAP_CONTEXTS_NOT_TOLD;
    if (needs & DC_NEEDS_WHOLE_LAUNCH && process->lacks_peers)
        return DC_GAP_RANKS_ELSEWHERE;
    for (size_t i = 0; i < process->device_count; i++) {
        dc_gap gap = device_gap(process, &process->devices[i], needs);
        if (gap)
            return gap;
    }
    return needs & DC_NEEDS_CPUS && !process->cpus ? DC_GAP_NO_CPUS : DC_GAP_NONE;
}

/* A prediction knows what the settings do, unless it cannot tell how they end. */
static dc_gap predicted_settings_gap(const dc_job_process *process, dc_rule rule)
{
    bool is_undecided = process->predicted->reasons.outcome == DC_UNDECIDED;
    return is_undecided && rule == DC_RULE_ASSIGNMENT_ABORTS ? DC_GAP_UNDECIDED : DC_GAP_NONE;
}

dc_gap dc_job_placement_gap(const dc_job_process *process, dc_rule rule)
{
    const dc_evidence *evidence = &process->evidence;
    unsigned needs = dc_rules[rule].needs;
    if (process->predicted && needs & DC_NEEDS_REAL_RUN)
        return DC_GAP_ONLY_PREDICTED;
    if (process->predicted && needs & DC_NEEDS_SETTINGS)
        return predicted_settings_gap(process, rule);
    if (needs & DC_NEEDS_KOKKOS && !evidence->has_kokkos)
        return DC_GAP_NO_KOKKOS;
    if (!process->has_placement)
        return DC_GAP_NO_PLACEMENT;
    if (needs & DC_NEEDS_ALLOCATION && !process->has_allocation)
        return DC_GAP_NO_ALLOCATION;
    if (needs & DC_NEEDS_GPU_LIST && !evidence->has_gpu_work && process->device_count == 0)
        return DC_GAP_NO_GPU_SEEN;
    if (needs & (DC_NEEDS_GPU_WORK | DC_NEEDS_GPU_LIST) && !evidence->has_gpu_work) {
        if (dc_evidence_witness_gap(evidence))
            return DC_GAP_NO_WITNESS;
        if (needs & DC_NEEDS_GPU_WORK)
            return DC_GAP_NO_GPU_WORK;
    }
    dc_gap gap = needs & DC_NEEDS_GPU_IDENTITY ? identity_gap(process) : DC_GAP_NONE;
    return gap ? gap : detail_gap(process, needs);
}

dc_gap dc_job_gap(const dc_job_process *process, dc_rule rule)
{
    dc_rule_group group = dc_rules[rule].group;
    if (group != DC_GROUP_CALLS && group != DC_GROUP_PLACEMENT)
        return DC_GAP_OTHER_COMMAND;
    if (group == DC_GROUP_CALLS && (process->predicted || process->is_snapshot))
        return DC_GAP_ONLY_PREDICTED;
    dc_gap gap = group == DC_GROUP_CALLS ? dc_evidence_gap(&process->evidence, rule)
                                         : dc_job_placement_gap(process, rule);
    bool is_stated = process->stated_gaps && process->stated_gaps[rule];
    if (is_stated && dc_evidence_coverage(gap) != DC_NOT_APPLICABLE)
        return DC_GAP_STATED;
    /* A forked child adds to what its parent shows, and takes nothing from it. */
    return process->is_forked && gap ? DC_GAP_OTHER_COMMAND : gap;
}

const dc_job_region *dc_job_region_not_entered(const dc_job *job)
{
    for (size_t i = 0; i < job->region_count; i++)
        if (!job->regions[i].was_entered)
            return &job->regions[i];
    return NULL;
}

/* Of the gaps that weigh most, the one that most processes have. */
static dc_gap widest_gap(const size_t counts[DC_GAP_LIMIT])
{
    dc_gap widest = DC_GAP_NO_RECORD;
    for (dc_gap gap = 0; gap < DC_GAP_LIMIT; gap++) {
        int weight = DC_COMPARE(dc_evidence_coverage(gap), dc_evidence_coverage(widest));
        if (counts[gap] > 0 &&
            (counts[widest] == 0 || weight > 0 || (weight == 0 && counts[gap] > counts[widest])))
            widest = gap;
    }
    return widest;
}

static dc_gap idle_node_gap(dc_rule rule)
{
    const dc_rule_info *row = &dc_rules[rule];
    bool is_seen_from_outside = row->group == DC_GROUP_PLACEMENT && !(row->needs & DC_NEEDS_KOKKOS);
    return is_seen_from_outside ? DC_GAP_NO_GPU_WORK : DC_GAP_OTHER_COMMAND;
}

static dc_gap job_gap(const dc_job *job, dc_rule rule)
{
    if (job->is_snapshot && job->process_count == 0)
        return idle_node_gap(rule);
    size_t counts[DC_GAP_LIMIT] = {0};
    for (size_t i = 0; i < job->process_count; i++)
        counts[dc_job_gap(&job->processes[i], rule)]++;
    dc_gap gap = widest_gap(counts);
    unsigned needs = dc_rules[rule].needs;
    if (needs & DC_NEEDS_PEERS && !gap && counts[DC_GAP_NONE] == 1)
        return DC_GAP_ONE_RANK;
    if (needs & DC_NEEDS_OPT_IN && !gap && dc_job_region_not_entered(job))
        return DC_GAP_REGION_NOT_ENTERED;
    return gap;
}

/* With no record at all, what would have applied is not known. */
static bool applies_to_most_jobs(dc_rule rule)
{
    const dc_rule_info *row = &dc_rules[rule];
    return (row->group == DC_GROUP_CALLS || row->group == DC_GROUP_PLACEMENT) &&
           !(row->needs & (DC_NEEDS_MEMORY | DC_NEEDS_ALLOCATION));
}

dc_job_rule_state dc_job_rule_state_of(const dc_job *job, const dc_leniency *leniency, dc_rule rule,
                                       bool has_fired)
{
    dc_gap gap = job_gap(job, rule);
    if (has_fired && dc_evidence_coverage(gap) != DC_UNSEEN)
        gap = DC_GAP_NONE;
    dc_coverage coverage = dc_evidence_coverage(gap);
    /* Advice changes no verdict, so its absence is listed only for those who ask. */
    bool matters = coverage != DC_NOT_APPLICABLE && dc_rules[rule].severity != DC_ADVICE &&
                   (gap != DC_GAP_NO_RECORD || applies_to_most_jobs(rule)) &&
                   (gap != DC_GAP_NO_GPU_WORK || applies_to_most_jobs(rule));
    return (dc_job_rule_state){coverage, gap,
                               gap && (matters || dc_verdict_asks_for(leniency, rule))};
}

dc_gap dc_job_witness_gap(const dc_job_process *process)
{
    for (dc_rule rule = 0; process->stated_gaps && rule < DC_RULE_LIMIT; rule++)
        if (process->stated_gaps[rule] && dc_rules[rule].needs & DC_NEEDS_WITNESS &&
            process->evidence.has_gpu_work)
            return DC_GAP_STATED;
    return process->is_forked ? DC_GAP_NONE : dc_evidence_witness_gap(&process->evidence);
}
