#include "src/report/coverage.h"

#include "src/report/names.h"

void dc_coverage_limit(dc_stored_job *job, dc_rule rule, const dc_job_process *process,
                       const char *reason)
{
    dc_merge(&job->limits, rule, reason, 1, (size_t)(process - job->processes.items));
}

bool dc_process_has_gpu_work(const dc_job_process *process)
{
    DC_EACH (type, process->types)
        if (!dc_devid_type_is_host((uint32_t)*type))
            return true;
    /* The oldest releases name no backend. */
    return process->totals.witnessed > 0;
}

static const char *why_release_hides(dc_dialect dialect, dc_rule rule)
{
    bool needs_instances = rule == DC_RULE_STREAM_MISMATCH || rule == DC_RULE_DEFAULT_INSTANCE;
    bool needs_device = rule == DC_RULE_DEVICE_MISMATCH || rule == DC_RULE_FENCE_WITHOUT_DEVICE;
    bool needs_type = rule == DC_RULE_TYPE_MISMATCH || rule == DC_RULE_FIELD_OVERFLOW;
    if (dialect == DC_DIALECT_ZERO && (needs_instances || needs_device || needs_type))
        return "Kokkos up to 3.0 sends 0 for every id";
    if (dialect < DC_DIALECT_NO_DEVICE && needs_instances)
        return "Kokkos before 3.5 numbers no instances and reports no fences";
    if (dialect < DC_DIALECT_FULL && needs_device)
        return "Kokkos before 3.6.01 states no device in its ids";
    return NULL;
}

static void say_why_unwitnessed(const dc_job_process *process, dc_phrase *why)
{
    int64_t seen = !strcmp(process->witness, "cupti") ? DC_TYPE_CUDA
                   : !strcmp(process->witness, "hip") ? DC_TYPE_HIP
                                                      : DC_NONE;
    DC_EACH (type, process->types) {
        bool could_be_seen = seen == DC_NONE && (*type == DC_TYPE_CUDA || *type == DC_TYPE_HIP);
        /* A host backend beside a witnessed GPU is known to have launched nothing. */
        bool needs_none = *type == DC_TYPE_SERIAL || *type == DC_TYPE_OPENMP ||
                          (dc_devid_type_is_host((uint32_t)*type) && process->totals.witnessed > 0);
        if (*type != seen && !could_be_seen && !needs_none) {
            dc_phrase_add(why, "no witness sees the work of the %s backend",
                          dc_devid_type_name((uint32_t)*type));
            return;
        }
    }
    if (seen == DC_NONE)
        dc_phrase_add(why, "no witness: %s",
                      process->why_no_witness ? process->why_no_witness : process->witness);
    else if (process->totals.witnessed == 0)
        dc_phrase_add(why, "the witness saw no launch inside any kernel");
}

static void cover_default_instance(dc_stored_job *job, const dc_job_process *process,
                                   bool is_required)
{
    const char *why = why_release_hides(process->release.series->dialect, DC_RULE_DEFAULT_INSTANCE);
    dc_phrase never_entered = {""};
    if (!process->forbids_default) {
        why = is_required ? "it is checked only with --forbid-default-instance" : NULL;
    } else if (!why && process->forbidden_region && !process->entered_region) {
        dc_phrase_add(&never_entered, "no region \"%s\" was entered", process->forbidden_region);
        why = never_entered.text;
    }
    if (why)
        dc_coverage_limit(job, DC_RULE_DEFAULT_INSTANCE, process, why);
}

static void cover_identifier(dc_stored_job *job, const dc_job_process *process,
                             const dc_verdict *verdict)
{
    dc_dialect dialect = process->release.series->dialect;
    dc_phrase unwitnessed = {""};
    say_why_unwitnessed(process, &unwitnessed);
    for (dc_rule rule = 0; rule < DC_FIRST_PLACEMENT_RULE; rule++) {
        const char *why = why_release_hides(dialect, rule);
        if (*unwitnessed.text && dc_rule_needs_witness(rule))
            why = unwitnessed.text;
        if (why && rule != DC_RULE_DEFAULT_INSTANCE)
            dc_coverage_limit(job, rule, process, why);
    }
    cover_default_instance(job, process, verdict->leniency.required[DC_RULE_DEFAULT_INSTANCE]);
}

/* A rule is listed with the reason that holds for most processes. */
static const dc_merged *widest_limit(const dc_stored_job *job, dc_rule rule)
{
    const dc_merged *widest = NULL;
    DC_EACH (limit, job->limits.entries)
        if (limit->rule == rule && (!widest || limit->processes.count > widest->processes.count))
            widest = limit;
    return widest;
}

/* Rules with one reason are printed on one line if they are neighbours. */
static void list_by_reason(dc_verdict *verdict, const dc_phrase reasons[DC_RULE_COUNT])
{
    for (dc_rule first = 0; first < DC_RULE_COUNT; first++)
        for (dc_rule rule = first; *reasons[first].text && rule < DC_RULE_COUNT; rule++)
            if (!strcmp(reasons[rule].text, reasons[first].text))
                dc_verdict_unchecked(verdict, rule, reasons[rule].text);
}

void dc_coverage_report(dc_stored_job *job, dc_verdict *verdict)
{
    size_t ranks = 0, events = 0;
    DC_EACH (process, job->processes) {
        events += process->totals.events > 0;
        ranks += !process->is_forked;
        if (!process->is_forked)
            cover_identifier(job, process, verdict);
    }
    dc_phrase reasons[DC_RULE_COUNT] = {{""}};
    for (dc_rule rule = 0; rule < DC_FIRST_TOOL_RULE; rule++) {
        const dc_merged *limit = widest_limit(job, rule);
        if (!events)
            dc_phrase_add(&reasons[rule], job->processes.count
                                              ? "Kokkos reported no kernel, fence or region"
                                              : "no process left a record");
        else if (limit && limit->processes.count < ranks)
            dc_phrase_add(&reasons[rule], "%s: ", dc_who(job, &limit->processes).text);
        if (events && limit)
            dc_phrase_add(&reasons[rule], "%s", limit->key ? limit->key : "for many reasons");
    }
    for (dc_rule rule = DC_FIRST_TOOL_RULE; rule < DC_RULE_COUNT; rule++)
        if (verdict->leniency.required[rule])
            dc_phrase_add(&reasons[rule], "only `devcheck conform` checks a tool");
    list_by_reason(verdict, reasons);
}
