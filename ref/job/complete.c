#include "ref/job/complete.h"

dc_job_file_state dc_job_judge_file(const dc_job_file *file)
{
    /* A forked child has no Kokkos to finalise, and has written each finding as it arose. */
    if (!file->ends)
        return file->is_forked ? DC_FILE_WHOLE : DC_FILE_UNFINISHED;
    if (!file->has_totals)
        return DC_FILE_LACKS_TOTALS;
    if (file->lines_stated != DC_NONE && file->lines_stated != file->lines_found)
        return DC_FILE_LACKS_LINES;
    if (file->findings_stated != DC_NONE && file->findings_stated != file->findings_found)
        return DC_FILE_LACKS_LINES;
    return DC_FILE_WHOLE;
}

unsigned dc_job_judge_run(const dc_job_run *run)
{
    unsigned losses = 0;
    if (run->has_result && run->status == DC_NONE)
        losses |= DC_LOSS_NO_STATUS;
    if (run->signal != DC_NONE)
        losses |= DC_LOSS_SIGNAL;
    if (run->files_left > run->files_found)
        losses |= DC_LOSS_FILES;
    if (run->was_emptied)
        losses |= DC_LOSS_EMPTIED;
    if (run->files_found == 0)
        return losses;
    if (run->wants_virtual_gpus && (run->has_work_not_virtual || !run->has_virtual_gpus))
        losses |= DC_LOSS_NOT_VIRTUAL;
    if (run->wants_simulation && (run->has_work_not_simulated || !run->has_simulation))
        losses |= DC_LOSS_NOT_SIMULATED;
    return losses;
}

dc_job_launch_state dc_job_judge_launch(const dc_job_launch *launch)
{
    if (launch->is_seen_in_part)
        return launch->members[0]->lacks_peers ? DC_LAUNCH_ONE_TASK : DC_LAUNCH_WHOLE;
    if (launch->missing > 0)
        return DC_LAUNCH_LACKS_RANKS;
    return launch->size == DC_NONE ? DC_LAUNCH_SIZE_UNKNOWN : DC_LAUNCH_WHOLE;
}

bool dc_job_meets_requests(const dc_job *job, const dc_leniency *leniency,
                           const dc_job_rule_state rules[DC_RULE_LIMIT])
{
    bool is_opted_in = false;
    for (size_t i = 0; i < job->process_count; i++) {
        if (leniency->requires_witness && dc_job_witness_gap(&job->processes[i]))
            return false;
        is_opted_in |= job->processes[i].evidence.forbids_default;
    }
    for (dc_rule rule = 0; rule < DC_RULE_LIMIT; rule++)
        if (is_opted_in && dc_rules[rule].needs & DC_NEEDS_OPT_IN && rules[rule].gap)
            return false;
    return job->process_count > 0 || !leniency->requires_witness;
}

bool dc_job_may_pass(const dc_job *job, const dc_leniency *leniency,
                     const dc_job_rule_state rules[DC_RULE_LIMIT], size_t losses)
{
    bool has_checked = false;
    for (dc_rule rule = 0; rule < DC_RULE_LIMIT; rule++)
        has_checked |= !rules[rule].gap && dc_rules[rule].severity != DC_ADVICE;
    return has_checked && losses == 0 && dc_job_meets_requests(job, leniency, rules);
}
