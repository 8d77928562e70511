#include "src/command/report/coverage.h"

#include "src/base/wording/unchecked.h"
#include "src/command/report/names.h"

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

static void cover_identifier(dc_stored_job *job, const dc_job_process *process,
                             const dc_verdict *verdict)
{
    dc_sight sight = {.dialect = process->release.series->dialect,
                      .witness = process->witness,
                      .why_no_witness = process->why_no_witness,
                      .has_witnessed_kernel = process->totals.witnessed > 0,
                      .forbids_default = process->forbids_default,
                      .entered_region = process->entered_region,
                      .forbidden_region = process->forbidden_region};
    DC_EACH (type, process->types)
        sight.types[*type] = true;
    for (dc_rule rule = 0; rule < DC_ID_RULE_COUNT; rule++) {
        dc_unchecked_words why = dc_word_unchecked(&sight, rule);
        if (*why.text)
            dc_coverage_limit(job, rule, process, why.text);
    }
    if (!process->forbids_default && verdict->leniency.required[DC_RULE_DEFAULT_INSTANCE])
        dc_coverage_limit(job, DC_RULE_DEFAULT_INSTANCE, process,
                          "it is checked only with --forbid-default-instance");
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
static void list_by_reason(dc_verdict *verdict, const dc_phrase reasons[DC_RULE_LIMIT])
{
    for (dc_rule first = 0; first < DC_RULE_LIMIT; first++)
        for (dc_rule rule = first; *reasons[first].text && rule < DC_RULE_LIMIT; rule++)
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
    dc_phrase reasons[DC_RULE_LIMIT] = {{""}};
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
    list_by_reason(verdict, reasons);
    dc_verdict_checks_only(verdict, 1u << DC_GROUP_CALLS | 1u << DC_GROUP_PLACEMENT, 0);
}
