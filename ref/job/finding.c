#include "ref/job/judges.h"

dc_job_finding dc_job_finding_of(dc_rule rule, const dc_job_process *process,
                                 const dc_job_device *device)
{
    return (dc_job_finding){.rule = rule,
                            .severity = dc_rules[rule].severity,
                            .count = 1,
                            .process = process,
                            .device = device};
}

void dc_job_raise(const dc_job_period *period, dc_job_finding finding)
{
    period->sink->raise(period->sink->context, &finding);
}

static int compare_rows(const int64_t (*rows)[2], size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (rows[i][0] != rows[i][1])
            return DC_COMPARE(rows[i][0], rows[i][1]);
    return 0;
}

/* Streams are left out, because each process numbers its own. A warning is a defect of Kokkos, and
 * so one finding for the job, whichever device each rank has and wherever it is called from. */
static int compare_calls(const dc_job_finding *first, const dc_job_finding *second)
{
    const dc_finding *a = first->call, *b = second->call;
    const int64_t always[][2] = {{a->call, b->call},
                                 {a->pairing, b->pairing},
                                 {a->reported, b->reported},
                                 {strcmp(a->label.text, b->label.text), 0},
                                 {strcmp(a->region.text, b->region.text), 0},
                                 {dc_job_compare_texts(first->program, second->program), 0}};
    int order = compare_rows(always, DC_COUNT(always));
    if (order || first->severity == DC_WARNING)
        return order;
    const int64_t of_errors[][2] = {{a->expected, b->expected},
                                    {a->ordinal, b->ordinal},
                                    {a->owner, b->owner},
                                    {strcmp(a->view.text, b->view.text), 0},
                                    {dc_job_compare_texts(first->stack, second->stack), 0}};
    return compare_rows(of_errors, DC_COUNT(of_errors));
}

/* By what stands before the '=', since ranks with one trouble often have different values. */
static int compare_setting_names(const char *a, const char *b)
{
    if (!a || !b)
        return dc_job_compare_texts(a, b);
    size_t length = strcspn(a, "=");
    int order = DC_COMPARE(length, strcspn(b, "="));
    return order ? order : strncmp(a, b, length);
}

static int compare_placements(const dc_job_finding *a, const dc_job_finding *b)
{
    const int64_t rows[][2] = {{a->reason.why, b->reason.why},
                               {compare_setting_names(a->reason.setting, b->reason.setting), 0},
                               {a->ordinal, b->ordinal},
                               {a->selected, b->selected},
                               {a->node_gpu, b->node_gpu},
                               {a->figures.ranks, b->figures.ranks},
                               {a->figures.gpus, b->figures.gpus},
                               {a->figures.idle, b->figures.idle},
                               {a->figures.threads, b->figures.threads},
                               {a->figures.cpus, b->figures.cpus},
                               {DC_COMPARE(a->figures.local_ranks, b->figures.local_ranks), 0},
                               {a->figures.through_mps, b->figures.through_mps}};
    return compare_rows(rows, DC_COUNT(rows));
}

int dc_job_compare_findings(const dc_job_finding *a, const dc_job_finding *b)
{
    const int64_t rows[][2] = {
        {a->rule, b->rule}, {a->severity, b->severity}, {a->is_others, b->is_others}};
    int order = compare_rows(rows, DC_COUNT(rows));
    if (order || a->is_others)
        return order;
    return a->call ? compare_calls(a, b) : compare_placements(a, b);
}
