#include "src/command/report/report.h"

#include "src/command/job/words.h"
#include "src/command/profile/profile.h"
#include "src/command/report/snapshot.h"

#define TESTS_LISTED 1000

static json_t *tests_of(const dc_stored_job *stored, const dc_numbers *processes)
{
    json_t *tests = json_array();
    dc_table seen = {0};
    DC_EACH (index, *processes) {
        const char *test = stored->details.items[*index].test;
        if (test && seen.count < TESTS_LISTED && dc_table_add(&seen, test, strlen(test)))
            json_array_append_new(tests, dc_json_text(test));
    }
    dc_table_free(&seen);
    return tests;
}

static void add_findings(dc_report *report, const dc_suppressions *known)
{
    report->worded = json_array();
    DC_EACH (entry, report->stored.findings.entries) {
        json_t *added = dc_words_add_finding(&report->job, *entry, &report->verdict);
        json_object_set_new(added, "tests", tests_of(&report->stored, &(*entry)->processes));
        dc_suppressions_explain(known, *entry, added);
        json_array_append(report->worded, added);
    }
    json_object_set_new(report->verdict.document, "unused_suppressions",
                        dc_suppressions_list_unused(known));
}

static dc_gap_details details_of(const void *stored, size_t process)
{
    const dc_stored_process *details = &((const dc_stored_job *)stored)->details.items[process];
    return (dc_gap_details){.why_no_witness = details->why_no_witness,
                            .why_no_gpus = details->why_no_gpus,
                            .is_virtual = details->is_virtual};
}

static const char *first_stated_gap(const dc_job_process *process)
{
    for (dc_rule rule = 0; process->stated_gaps && rule < DC_RULE_LIMIT; rule++)
        if (process->stated_gaps[rule] && dc_rule_needs_witness(rule))
            return process->stated_gaps[rule];
    return NULL;
}

/* `--require witness` names no one rule, so its reason stands among the notes. */
static void note_unwitnessed(dc_report *report)
{
    const dc_job *job = &report->job;
    dc_numbers unwitnessed = {0};
    for (size_t i = 0; i < job->process_count; i++)
        if (dc_job_witness_gap(&job->processes[i]))
            *DC_APPEND(unwitnessed) = (int64_t)i;
    if (!unwitnessed.count)
        return;
    const dc_job_process *first = &job->processes[unwitnessed.items[0]];
    dc_gap_details details = details_of(&report->stored, (size_t)unwitnessed.items[0]);
    details.backend = first->evidence.unwitnessed_backend;
    details.stated = first_stated_gap(first);
    dc_phrase why = dc_words_gap(job, dc_job_witness_gap(first), &unwitnessed, &details);
    json_array_append_new(json_object_get(report->verdict.document, "notes"),
                          dc_json_format("--require witness is not met: %s", why.text));
    free(unwitnessed.items);
}

static const dc_stored_run *leading_run(const dc_stored_job *stored)
{
    DC_EACH (run, stored->runs)
        if (run->facts.status > 0)
            return run;
    return stored->runs.items;
}

static void add_profile(dc_report *report)
{
    dc_texts directories = {0};
    DC_EACH (run, report->stored.runs)
        if (run->directory)
            *DC_APPEND(directories) = run->directory;
    dc_profile_add(report->verdict.document, directories.items, directories.count);
    free(directories.items);
}

static void conclude(dc_report *report, const dc_job_rule_state states[DC_RULE_LIMIT])
{
    const dc_stored_job *stored = &report->stored;
    dc_verdict *verdict = &report->verdict;
    size_t losses = json_array_size(stored->losses);
    DC_EACH (run, stored->runs)
        losses += run->losses != 0;
    /* It is not the program's fault if the simulated node ends it at a call that it lacks. */
    verdict->has_program_failed =
        report->run->facts.status > 0 && !json_array_size(stored->missing_calls);
    report->status = dc_verdict_conclude(
        verdict, dc_job_may_pass(&report->job, &verdict->leniency, states, losses));
}

dc_report dc_report_judge(dc_stored_job stored, const dc_leniency *leniency, dc_suppressions *known,
                          bool may_ask_ctest)
{
    dc_read_count_snapshots(&stored);
    dc_report report = {.stored = stored,
                        .job = {.processes = stored.processes.items,
                                .process_count = stored.processes.count,
                                .regions = stored.regions.items,
                                .region_count = stored.regions.count,
                                .is_snapshot = json_array_size(stored.snapshots) > 0},
                        .run = leading_run(&stored),
                        .verdict = dc_verdict_new(leniency)};
    dc_merged *findings = &report.stored.findings;
    dc_job_storage storage = dc_pool_storage(&report.stored.pool);
    dc_job_sink sink = dc_merged_sink(findings, report.job.processes);
    dc_job_judge(&report.job, leniency, &storage, &sink);
    dc_merged_sort(findings);
    dc_report_name_tests(&report.stored, may_ask_ctest);
    dc_report_name_stacks(findings);
    dc_suppressions_apply(known, findings, leniency);

    add_findings(&report, known);
    dc_job_rule_state states[DC_RULE_LIMIT];
    dc_words_add_coverage(&report.job, findings, details_of, &report.stored, &report.verdict,
                          states);
    dc_report_describe(&report);
    add_profile(&report);
    dc_report_find_losses(&report);
    if (leniency->requires_witness)
        note_unwitnessed(&report);
    conclude(&report, states);
    return report;
}

void dc_report_free(dc_report *report)
{
    json_decref(report->worded);
    dc_verdict_free(&report->verdict);
    dc_stored_free(&report->stored);
}
