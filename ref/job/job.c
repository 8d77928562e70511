#include "ref/job/job.h"

void dc_job_judge(dc_job *job, const dc_leniency *leniency, const dc_job_storage *storage,
                  const dc_job_sink *sink)
{
    dc_job_build_launches(job, storage);
    dc_job_build_nodes(job, storage);
    for (size_t i = 0; i < job->node_count; i++) {
        job->nodes[i].may_share = leniency->allowed[DC_RULE_GPU_SHARED];
        dc_job_judge_node(&job->nodes[i], sink);
    }
    dc_job_build_layouts(job, storage);
}

bool dc_job_is_placed(const dc_job *job)
{
    for (size_t i = 0; i < job->launch_count; i++)
        if (job->launches[i].missing > 0 && !job->launches[i].is_seen_in_part)
            return false;
    bool has_gpu_work = false;
    for (size_t i = 0; i < job->process_count; i++) {
        const dc_job_process *process = &job->processes[i];
        if (process->is_forked)
            continue;
        if (!process->evidence.has_gpu_work && process->marks & DC_MARK_INCOMPLETE)
            return false;
        has_gpu_work |= process->evidence.has_gpu_work;
    }
    return has_gpu_work;
}
