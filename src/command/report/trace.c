/* Judges a stored trace again. */
#include <limits.h>

#include "src/base/text/escape.h"
#include "src/command/report/read.h"
#include "src/command/report/record.h"
#include "src/command/trace/trace.h"

static dc_trace_outcome judge(dc_stored_job *job, const char *path)
{
    if (!job->check)
        job->check = dc_pool_take(&job->pool, 1, sizeof *job->check);
    return dc_trace_judge(path, job->check, NULL, NULL);
}

static void take_findings(dc_parsed *parsed, const dc_findings *findings)
{
    parsed->findings.count = 0;
    for (dc_rule rule = 0; rule < DC_RULE_LIMIT; rule++) {
        for (uint32_t i = 0; i < findings->count[rule]; i++) {
            const dc_finding *found = &findings->of[rule][i];
            *DC_APPEND(parsed->findings) =
                (dc_parsed_finding){.call = *found,
                                    .site = (int64_t)found->site,
                                    .index = i,
                                    .is_others = i == DC_FINDINGS_PER_RULE};
        }
    }
    parsed->job->traces_judged++;
}

/* The process's own file has every finding too, so a trace that is not whole loses nothing. */
void dc_parsed_judge_trace(dc_parsed *parsed)
{
    dc_stored_job *job = parsed->job;
    if (!parsed->trace || job->is_running)
        return;
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", dc_stored_current_run(job)->directory, parsed->trace);
    if (!strchr(parsed->trace, '/') && judge(job, path).state == DC_TRACE_WHOLE)
        take_findings(parsed, &job->check->findings);
    else
        job->traces_not_whole++;
}

static void take_totals(dc_parsed *parsed, const dc_check *check)
{
    const dc_totals *totals = &check->totals;
    const uint64_t *begun = totals->begun;
    parsed->details.totals = (dc_stored_totals){
        .events = (int64_t)totals->events,
        .kernels = (int64_t)(begun[DC_CALL_FOR] + begun[DC_CALL_REDUCE] + begun[DC_CALL_SCAN]),
        .fences = (int64_t)begun[DC_CALL_FENCE],
        .witnessed = (int64_t)totals->witnessed,
        .launches = (int64_t)totals->launches,
        .outside = (int64_t)totals->outside};
    for (uint32_t type = 0; type <= DC_TYPE_MAX; type++) {
        if (totals->types[type])
            *DC_APPEND(parsed->types) = type;
        if (type < DC_RUNTIME_TYPES && totals->witnessed_types[type]) {
            dc_parsed_runtime *runtime = dc_parsed_runtime_of(parsed, type);
            runtime->has_witness_record = runtime->is_watched = true;
            parsed->details.witness = "the trace";
        }
    }
    dc_evidence *evidence = &parsed->process.evidence;
    evidence->has_kokkos = check->kokkos_starts > 0;
    evidence->forbids_default = check->options.forbid_default_instance;
    evidence->has_compared_streams = totals->compared_streams;
    evidence->has_fenced_off_device_0 = totals->fenced_off_device_0;
    parsed->has_occasions = true;
    parsed->stated_gaps = dc_pool_take(&parsed->job->pool, DC_RULE_LIMIT, sizeof(char *));
    for (dc_rule rule = 0; rule < DC_RULE_LIMIT; rule++)
        if (dc_rules[rule].group == DC_GROUP_CALLS)
            parsed->stated_gaps[rule] = dc_check_limit(check, rule);
}

bool dc_read_trace(dc_stored_job *job, const char *path)
{
    dc_stored_add_run(job, path);
    dc_trace_outcome outcome = judge(job, path);
    if (outcome.state == DC_TRACE_DAMAGED && outcome.events == 0) {
        dc_say("cannot read the trace '%s': %s", dc_shown(path).text,
               dc_shown(outcome.problem).text);
        return false;
    }
    if (outcome.state != DC_TRACE_WHOLE)
        dc_stored_loss(job, NULL, "the trace is not whole: %s", outcome.problem);
    const char *name = dc_stored_text(job, path);
    dc_release release = job->check->options.release;
    dc_parsed parsed = {
        .job = job,
        .process = {.host = name, .started = DC_NONE},
        .details = {.file = name, .witness = "none", .why_no_witness = "the trace has no launch"},
        .interface_version = release.series->interface_version};
    if (release.exact)
        parsed.details.version = dc_stored_text(job, dc_release_spell(release.version).text);
    take_totals(&parsed, job->check);
    take_findings(&parsed, &job->check->findings);
    dc_parsed_close(&parsed);
    job->files++;
    return true;
}
