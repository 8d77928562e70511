#include "src/command/report/report.h"

#include <inttypes.h>

#include "src/command/report/coverage.h"
#include "src/command/report/identifier.h"
#include "src/command/report/losses.h"
#include "src/command/report/names.h"
#include "src/command/report/nodes.h"
#include "src/command/report/placement.h"
#include "src/command/report/sharing.h"

#define KINDS_LISTED 8 /* of releases, and of witnesses */

/* What the processes have between them. */
typedef struct {
    dc_job_totals totals;
    int64_t ranks, others;
    bool any_virtual, any_real, has_gpus_by_id;
    json_t *releases, *witnesses; /* sets: from a name to whether it is known */
} census;

static dc_phrase name_release(const dc_job_process *process)
{
    dc_phrase name = {""};
    if (process->release.exact)
        dc_phrase_add(&name, "%s", dc_release_spell(process->release.version).text);
    else if (process->version)
        dc_phrase_add(&name, "%.40s", process->version);
    else
        dc_phrase_add(&name, "%sup to %s", process->release.known ? "" : "of no listed interface, ",
                      dc_release_spell(process->release.version).text);
    return name;
}

static void note_release(census *all, const dc_job_process *process)
{
    json_t *name = dc_json_text(name_release(process).text);
    bool known = process->release.known && (process->release.exact || !process->version);
    if (json_object_size(all->releases) < KINDS_LISTED)
        json_object_set_new(all->releases, json_string_value(name),
                            json_pack("{s:O, s:b, s:s}", "release", name, "known", known,
                                      "judged_as",
                                      dc_release_spell(known ? process->release.version
                                                             : process->release.series->last)
                                          .text));
    json_decref(name);
}

static census take_census(const dc_stored_job *job)
{
    census all = {.releases = json_object(), .witnesses = json_object()};
    DC_EACH (process, job->processes) {
        all.totals.events = dc_sum(all.totals.events, process->totals.events);
        all.totals.kernels = dc_sum(all.totals.kernels, process->totals.kernels);
        all.totals.fences = dc_sum(all.totals.fences, process->totals.fences);
        all.totals.witnessed = dc_sum(all.totals.witnessed, process->totals.witnessed);
        all.totals.launches = dc_sum(all.totals.launches, process->totals.launches);
        all.totals.outside = dc_sum(all.totals.outside, process->totals.outside);
        ++*(process->rank == DC_NONE ? &all.others : &all.ranks);
        all.any_virtual |= process->is_virtual;
        all.any_real |= !process->is_virtual && dc_process_has_gpu_work(process);
        all.has_gpus_by_id |=
            process->gpus.count && process->used.count && !process->totals.launches;
        if (process == job->processes.items || !process->version ||
            process->version != process[-1].version)
            note_release(&all, process);
        if (strcmp(process->witness, "none") && json_object_size(all.witnesses) < KINDS_LISTED)
            json_object_set_new(all.witnesses, process->witness, json_string(process->witness));
    }
    return all;
}

static json_t *values_of(json_t *set)
{
    const char *key;
    json_t *value, *values = json_array();
    json_object_foreach (set, key, value)
        json_array_append(values, value);
    return values;
}

static void add_names(dc_phrase *line, const char *before, json_t *set)
{
    const char *name;
    const json_t *value;
    json_object_foreach (set, name, value) {
        dc_phrase_add(line, "%s%s", before, name);
        before = " and ";
    }
}

static json_t *summarise(const dc_stored_job *job, const census *all)
{
    if (!job->processes.count)
        return json_pack("[s]", "nothing was checked");
    dc_phrase who = {""}, what = {""};
    dc_phrase_add(&who, "%s%s%s on %s", all->ranks ? dc_counted(all->ranks, "rank").text : "",
                  all->ranks && all->others ? " and " : "",
                  all->others ? dc_counted(all->others, "process").text : "",
                  dc_counted((int64_t)job->nodes.count, "node").text);
    add_names(&who, ", Kokkos ", all->releases);
    if (all->any_virtual)
        dc_phrase_add(&who, ", on virtual GPUs");
    dc_phrase_add(&what, "%s, %s and %s; %s witnessed",
                  dc_counted(all->totals.events, "event").text,
                  dc_counted(all->totals.kernels, "kernel").text,
                  dc_counted(all->totals.fences, "fence").text,
                  dc_counted(all->totals.launches, "launch").text);
    add_names(&what, " by ", all->witnesses);
    if (all->totals.launches)
        dc_phrase_add(&what, " (%s outside any kernel; work seen in %s)",
                      dc_grouped(all->totals.outside).text,
                      dc_counted(all->totals.witnessed, "kernel").text);
    return json_pack("[o, o]", dc_json_text(who.text), dc_json_text(what.text));
}

static void note_likely_causes(json_t *notes)
{
    static const char *const lines[] = {
        "No process loaded the checker. The likely causes:",
        "- the program does not use Kokkos, or stopped before Kokkos::initialize() had finished "
        "(`devcheck assign` tells whether its device settings stop it);",
        "- Kokkos was built with Kokkos_ENABLE_LIBDL=OFF, or the program is linked statically;",
        "- a script, container or launcher drops or replaces KOKKOS_TOOLS_LIBS, "
        "KOKKOS_PROFILE_LIBRARY or DEVCHECK_OUT, or the program names a tool itself;",
        "- the ranks' nodes cannot reach the checker or the run directory: give --out one on a "
        "shared file system;",
        "- the command only submits the job, as sbatch does: put `devcheck run` inside the "
        "script."};
    for (size_t i = 0; i < DC_COUNT(lines); i++)
        json_array_append_new(notes, json_string(lines[i]));
}

static json_t *take_notes(const dc_stored_job *job, const census *all, bool lacks_virtual)
{
    json_t *notes = json_array();
    if (!job->files)
        note_likely_causes(notes);
    const char *name;
    const json_t *release;
    json_object_foreach (all->releases, name, release)
        if (json_is_false(json_object_get(release, "known")))
            json_array_append_new(notes,
                                  dc_json_format("Kokkos %s is an unknown release; it was judged "
                                                 "as if it were %s.",
                                                 name, dc_text_at(release, "judged_as")));
    if (all->has_gpus_by_id)
        json_array_append_new(notes, json_string("Where no launch was witnessed, a rank's GPU is "
                                                 "the one that its kernels' ids name."));
    if (lacks_virtual)
        json_array_append_new(
            notes, json_string("--virtual-gpus did not reach the program, so it was not checked on "
                               "them. It must link the CUDA runtime as a shared library (nvcc "
                               "-cudart shared), and keep LD_PRELOAD."));
    return notes;
}

static void describe(dc_report *report, const census *all, json_t *missing, bool lacks_virtual)
{
    const dc_stored_job *job = &report->job;
    json_object_update_new(
        report->verdict.document,
        json_pack(
            "{s:I, s:I, s:I, s:I, s:I, s:I, s:I, s:o, s:o, s:b, s:o, s:o, s:o, s:o, s:b, "
            "s:O, s:o, s:o, s:o}",
            "events", (json_int_t)all->totals.events, "kernels", (json_int_t)all->totals.kernels,
            "fences", (json_int_t)all->totals.fences, "launches", (json_int_t)all->totals.launches,
            "witnessed", (json_int_t)all->totals.witnessed, "outside",
            (json_int_t)all->totals.outside, "processes", (json_int_t)job->processes.count,
            "kokkos", values_of(all->releases), "witnesses", values_of(all->witnesses), "virtual",
            all->any_virtual, "job", dc_json_text(job->name), "program",
            dc_json_text(report->result.program), "status", dc_json_number(report->result.status),
            "signal", dc_json_number(report->result.signal), "incomplete",
            json_array_size(job->problems) > 0, "problems", job->problems, "missing_ranks", missing,
            "summary", summarise(job, all), "notes", take_notes(job, all, lacks_virtual)));
}

dc_report dc_report_judge(dc_stored_job job, const dc_result *result, const dc_leniency *leniency)
{
    dc_report report = {job, *result, dc_verdict_new(leniency), DC_EXIT_UNCHECKED};
    dc_nodes_gather(&report.job);
    dc_identifier_report(&report.job, &report.verdict);
    dc_sharing_mark(&report.job);
    dc_placement_report(&report.job, &report.verdict);
    dc_nodes_fold(&report.job);
    dc_sharing_report(&report.job, &report.verdict);
    dc_coverage_report(&report.job, &report.verdict);

    census all = take_census(&report.job);
    bool lacks_virtual =
        result->virtual_gpus > 0 && job.processes.count && (all.any_real || !all.any_virtual);
    describe(&report, &all, dc_losses_find(&report.job, result), lacks_virtual);
    json_decref(all.releases);
    json_decref(all.witnesses);

    bool is_whole = !json_array_size(report.job.problems) && !lacks_virtual;
    report.status = dc_verdict_conclude(&report.verdict, is_whole && all.totals.events > 0);
    if (result->status > 0)
        report.status = DC_EXIT_PROGRAM_FAILED;
    return report;
}

void dc_report_free(dc_report *report)
{
    dc_verdict_free(&report->verdict);
    dc_job_free(&report->job);
}
