/* What a report says of the job itself: its totals, its summary and its notes. */
#include "src/command/job/words.h"
#include "src/command/report/report.h"

#define RELEASES_LISTED 8

typedef struct {
    dc_phrase name;
    bool is_known;
    uint32_t judged_as;
} named_release;

/* What the processes have between them. */
typedef struct {
    dc_stored_totals totals;
    int64_t ranks, others;
    bool has_virtual, has_simulated, has_gpus_by_id;
    named_release releases[RELEASES_LISTED];
    size_t release_count;
} census;

static named_release name_release(dc_release release, const char *version)
{
    named_release named = {.is_known = release.known && (release.exact || !version)};
    named.judged_as = named.is_known ? release.version : release.series->last;
    if (release.exact)
        dc_phrase_add(&named.name, "%s", dc_release_spell(release.version).text);
    else if (version)
        dc_phrase_add(&named.name, "%.40s", version);
    else
        dc_phrase_add(&named.name, "%sup to %s", release.known ? "" : "of no listed interface, ",
                      dc_release_spell(release.version).text);
    return named;
}

static void note_release(census *all, named_release release)
{
    for (size_t i = 0; i < all->release_count; i++)
        if (!strcmp(all->releases[i].name.text, release.name.text))
            return;
    if (all->release_count < RELEASES_LISTED)
        all->releases[all->release_count++] = release;
}

static void add_totals(dc_stored_totals *sum, const dc_stored_totals *more)
{
    sum->events = dc_sum(sum->events, more->events);
    sum->kernels = dc_sum(sum->kernels, more->kernels);
    sum->fences = dc_sum(sum->fences, more->fences);
    sum->witnessed = dc_sum(sum->witnessed, more->witnessed);
    sum->launches = dc_sum(sum->launches, more->launches);
    sum->outside = dc_sum(sum->outside, more->outside);
}

static census take_census(const dc_stored_job *stored)
{
    census all = {.ranks = 0};
    const char *last_version = NULL;
    DC_EACH (process, stored->processes) {
        const dc_stored_process *details = dc_stored_details(stored, process);
        add_totals(&all.totals, &details->totals);
        ++*(process->rank == DC_NONE ? &all.others : &all.ranks);
        all.has_virtual |= details->is_virtual;
        all.has_simulated |= details->is_simulated;
        all.has_gpus_by_id |= details->has_gpus_by_id;
        if (process->evidence.has_kokkos && (!details->version || details->version != last_version))
            note_release(&all, name_release(process->release, details->version));
        last_version = details->version;
    }
    DC_EACH (run, stored->runs)
        all.has_simulated |= run->simulated != NULL;
    return all;
}

static dc_phrase tell_who(const dc_report *report, const census *all)
{
    dc_phrase who = {""};
    dc_phrase_add(&who, "%s%s%s on %s", all->ranks ? dc_counted(all->ranks, "rank").text : "",
                  all->ranks && all->others ? " and " : "",
                  all->others ? dc_counted(all->others, "process").text : "",
                  dc_counted((int64_t)report->job.node_count, "node").text);
    if (report->stored.runs.count > 1 && !json_array_size(report->stored.snapshots))
        dc_phrase_add(&who, ", in %zu runs", report->stored.runs.count);
    for (size_t i = 0; i < all->release_count; i++)
        dc_phrase_add(&who, "%s%s", i ? " and " : ", Kokkos ", all->releases[i].name.text);
    if (all->has_virtual)
        dc_phrase_add(&who, ", on virtual GPUs");
    if (all->has_simulated)
        dc_phrase_add(&who, ", on simulated GPUs");
    return who;
}

static dc_phrase tell_what(const dc_report *report, const census *all)
{
    const dc_stored_totals *totals = &all->totals;
    bool has_kokkos = all->release_count > 0;
    dc_phrase what = {""};
    if (has_kokkos)
        dc_phrase_add(
            &what, "%s, %s and %s; %s witnessed", dc_counted(totals->events, "event").text,
            dc_counted(totals->kernels, "kernel").text, dc_counted(totals->fences, "fence").text,
            dc_counted(totals->launches, "launch").text);
    else
        dc_phrase_add(&what, json_array_size(report->stored.snapshots)
                                 ? "seen while running"
                                 : "no Kokkos, so only the placement is judged");
    if (!has_kokkos && !json_array_size(report->stored.snapshots))
        dc_phrase_add(&what, report->stored.witnesses.count ? ", as witnessed"
                                                            : "; nothing was witnessed");
    for (size_t i = 0; i < report->stored.witnesses.count; i++)
        dc_phrase_add(&what, "%s%s", i ? " and " : " by ", report->stored.witnesses.items[i]);
    if (has_kokkos && totals->launches)
        dc_phrase_add(&what, " (%s outside any kernel; work seen in %s)",
                      dc_grouped(totals->outside).text,
                      dc_counted(totals->witnessed, "kernel").text);
    return what;
}

static json_t *summarise(const dc_report *report, const census *all)
{
    if (report->job.process_count > 0)
        return json_pack("[o, o]", dc_json_text(tell_who(report, all).text),
                         dc_json_text(tell_what(report, all).text));
    return json_pack("[s]", json_array_size(report->stored.snapshots)
                                ? "no process that could be read is using a GPU"
                                : "nothing was checked");
}

static void add_note(json_t *notes, const char *note)
{
    json_array_append_new(notes, json_string(note));
}

static void note_likely_causes(json_t *notes)
{
    add_note(notes, "No process loaded the checker. The likely causes:");
    add_note(notes, "- the program uses neither Kokkos nor a GPU, or stopped before "
                    "Kokkos::initialize() had finished (`devcheck assign` tells whether its device "
                    "settings stop it);");
    add_note(notes, "- Kokkos was built with Kokkos_ENABLE_LIBDL=OFF, or the program is linked "
                    "statically;");
    add_note(notes, "- a script, container or launcher drops or replaces KOKKOS_TOOLS_LIBS, "
                    "KOKKOS_PROFILE_LIBRARY or DEVCHECK_OUT, or the program names a tool itself;");
    add_note(notes, "- the ranks' nodes cannot reach the checker or the run directory: give --out "
                    "one on a shared file system;");
    add_note(notes, "- the command only submits the job, as sbatch does: put `devcheck run` inside "
                    "the script.");
}

static json_t *take_notes(const dc_stored_job *stored, const census *all)
{
    json_t *notes = json_array();
    unsigned losses = 0;
    DC_EACH (run, stored->runs)
        losses |= run->losses;
    if (all->has_simulated)
        add_note(notes, "The node was simulated: no kernel ran, so the program's results mean "
                        "nothing.");
    if (!stored->files && !json_array_size(stored->snapshots))
        note_likely_causes(notes);
    else if (stored->empty_runs)
        json_array_append_new(notes, dc_json_format("In %s, no process loaded the checker.",
                                                    dc_counted(stored->empty_runs, "run").text));
    for (const named_release *each = all->releases; each < all->releases + all->release_count;
         each++)
        if (!each->is_known)
            json_array_append_new(
                notes,
                dc_json_format("Kokkos %s is an unknown release; it was judged as if it were %s.",
                               each->name.text, dc_release_spell(each->judged_as).text));
    if (stored->traces_not_whole)
        json_array_append_new(notes,
                              dc_json_format("Not judged again, being cut short or unreadable: %s. "
                                             "The findings that were stored with them stand.",
                                             dc_counted(stored->traces_not_whole, "trace").text));
    if (all->has_gpus_by_id)
        add_note(notes, "Where no launch was witnessed, a rank's GPU is the one that its kernels' "
                        "ids name.");
    if (losses & DC_LOSS_NOT_VIRTUAL)
        add_note(notes, "--virtual-gpus did not reach the program, so it was not checked on them. "
                        "It must link the CUDA runtime as a shared library (nvcc -cudart shared), "
                        "and keep LD_PRELOAD.");
    if (losses & DC_LOSS_NOT_SIMULATED)
        add_note(notes, "--simulate did not reach the program, so it was not checked on the "
                        "simulated node. It must link the GPU runtime as a shared library.");
    return notes;
}

static void add_census(json_t *document, const dc_report *report, const census *all)
{
    json_t *releases = json_array(), *witnesses = json_array();
    for (const named_release *each = all->releases; each < all->releases + all->release_count;
         each++)
        json_array_append_new(releases,
                              json_pack("{s:o, s:b, s:s}", "release", dc_json_text(each->name.text),
                                        "known", each->is_known, "judged_as",
                                        dc_release_spell(each->judged_as).text));
    for (size_t i = 0; i < report->stored.witnesses.count; i++)
        json_array_append_new(witnesses, dc_json_text(report->stored.witnesses.items[i]));
    const dc_stored_totals *totals = &all->totals;
    json_object_set_new(document, "events", json_integer(totals->events));
    json_object_set_new(document, "kernels", json_integer(totals->kernels));
    json_object_set_new(document, "fences", json_integer(totals->fences));
    json_object_set_new(document, "launches", json_integer(totals->launches));
    json_object_set_new(document, "witnessed", json_integer(totals->witnessed));
    json_object_set_new(document, "outside", json_integer(totals->outside));
    json_object_set_new(document, "processes", json_integer((json_int_t)report->job.process_count));
    json_object_set_new(document, "kokkos", releases);
    json_object_set_new(document, "witnesses", witnesses);
    json_object_set_new(document, "virtual", json_boolean(all->has_virtual));
    json_object_set_new(document, "simulated", json_boolean(all->has_simulated));
}

static json_t *run_json(const dc_stored_run *run)
{
    return json_pack("{s:o, s:o, s:o, s:o, s:o}", "job", dc_json_text(run->name), "scheduler_job",
                     dc_json_text(run->scheduler_job), "program", dc_json_text(run->program),
                     "status", dc_json_number(run->facts.status), "signal",
                     dc_json_number(run->facts.signal));
}

static json_t *runs_json(const dc_stored_job *stored)
{
    json_t *runs = json_array();
    DC_EACH (run, stored->runs) {
        json_t *entry = run_json(run);
        json_object_set_new(entry, "directory", dc_json_text(run->directory));
        json_array_append_new(runs, entry);
    }
    return runs;
}

void dc_report_describe(dc_report *report)
{
    const dc_stored_job *stored = &report->stored;
    json_t *document = report->verdict.document;
    census all = take_census(stored);
    add_census(document, report, &all);
    json_object_update_new(document, run_json(report->run));
    json_object_set_new(document, "traces", json_integer(stored->traces_judged));
    if (stored->runs.count > 1)
        json_object_set_new(document, "runs", runs_json(stored));
    if (json_array_size(stored->missing_calls))
        json_object_set(document, "missing_calls", stored->missing_calls);
    if (json_array_size(stored->snapshots) == 1)
        json_object_set(document, "snapshot", json_array_get(stored->snapshots, 0));
    dc_phrase headline = dc_words_headline(&report->job, &stored->findings);
    json_object_set_new(document, "headline", dc_json_word(headline.text));
    json_object_set_new(document, "summary", summarise(report, &all));
    json_object_set_new(document, "notes", take_notes(stored, &all));
}
