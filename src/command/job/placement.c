/* Findings about placement, as a report gives them. A rule has a row in the table at the end. */
#include <inttypes.h>

#include "src/command/job/words.h"
#include "src/command/placement/explain.h"

#define EXAMPLES_SHOWN 8

typedef struct {
    const dc_job *job;
    const dc_numbers *processes;
    const dc_job_finding *finding;
    const dc_job_process *first;
    json_t *added;
} wording;

static void set(const wording *w, const char *key, json_t *value)
{
    json_object_set_new(w->added, key, value);
}

#define SAY(w, ...) set(w, "message", dc_json_format(__VA_ARGS__))
#define EXPLAIN(w, ...) dc_finding_explain((w)->added, dc_json_format(__VA_ARGS__))

static dc_phrase all_names(const wording *w)
{
    return dc_names_of(w->job, w->processes);
}

static dc_phrase name_of(const wording *w, const dc_job_process *process)
{
    int64_t index = process - w->job->processes;
    return dc_names_of(w->job, &(dc_numbers){&index, 1});
}

static dc_phrase on_host(const dc_job_process *process)
{
    dc_phrase phrase = {""};
    if (process->host)
        dc_phrase_add(&phrase, " on %s", process->host);
    return phrase;
}

/* The general remedy stands where no launcher started the process. */
static void remedy_by_launcher(const wording *w, dc_remedy remedy, const char *more)
{
    if (w->first->launcher)
        set(w, "remedy",
            dc_json_format("%s%s", dc_launcher_remedy(w->first->launcher, remedy), more));
}

/* Those of the finding's processes that were with the first. The caller frees the items. */
static dc_numbers first_case(const wording *w)
{
    dc_numbers together = {0};
    DC_EACH (index, *w->processes)
        if (w->job->processes[*index].period == w->first->period)
            *DC_APPEND(together) = *index;
    return together;
}

static void note_other_cases(const wording *w)
{
    if (w->finding->count > 1)
        EXPLAIN(w, "the same %s more, on other nodes or in other launches",
                dc_counted(w->finding->count - 1, "time").text);
}

/* "0, 1 and 2", or "0, 1, ... and 9 more". */
static dc_phrase list_numbers(const dc_numbers *numbers)
{
    dc_phrase list = {""};
    size_t count = numbers->count;
    for (size_t i = 0; i < count && i < EXAMPLES_SHOWN; i++) {
        const char *before = i + 1 == count ? " and " : ", ";
        dc_phrase_add(&list, "%s%" PRId64, i ? before : "", numbers->items[i]);
    }
    if (count > EXAMPLES_SHOWN)
        dc_phrase_add(&list, " and %zu more", count - EXAMPLES_SHOWN);
    return list;
}

static void word_sharing(const wording *w)
{
    const dc_job_figures *figures = &w->finding->figures;
    dc_numbers sharers = first_case(w);
    size_t unranked = 0;
    DC_EACH (sharer, sharers) { /* from its index to its rank, or else its id */
        const dc_job_process *process = &w->job->processes[*sharer];
        unranked += process->rank == DC_NONE;
        *sharer = process->rank == DC_NONE ? process->pid : process->rank;
    }
    dc_numbers_sort(&sharers);
    json_t *numbers = json_array();
    DC_EACH (sharer, sharers)
        json_array_append_new(numbers, json_integer(*sharer));
    const char *gpu = w->finding->device->gpu->uuid;
    SAY(w, "%s %s use %s%s%s", unranked == sharers.count ? "processes" : "ranks",
        list_numbers(&sharers).text, gpu, on_host(w->first).text,
        figures->through_mps ? " through MPS" : "");
    free(sharers.items);
    if (figures->idle)
        EXPLAIN(w, "%u of the node's %u GPUs %s idle", figures->idle, figures->gpus,
                figures->idle == 1 ? "is" : "are");
    if (figures->through_mps)
        EXPLAIN(w, "MPS lets their kernels run side by side");
    else if (!w->first->predicted && w->first->vendor == DC_VENDOR_CUDA)
        EXPLAIN(w, "no MPS server was seen, and without one they take turns on it");
    if (unranked)
        EXPLAIN(w,
                "processes that no launcher numbered go by their ids; they ran at the same time");
    note_other_cases(w);
    set(w, "host", dc_json_text(w->first->host));
    set(w, "gpu", dc_json_text(gpu));
    set(w, "ranks", numbers);
    set(w, "mps", json_boolean(figures->through_mps));
    if (figures->idle)
        remedy_by_launcher(w, DC_REMEDY_OWN_GPU, " If they share on purpose, --allow gpu-shared.");
    else
        set(w, "remedy",
            json_string(figures->through_mps
                            ? "If they share on purpose, --allow gpu-shared."
                            : "Start one rank for each GPU, or ask for more GPUs. If they share on "
                              "purpose, --allow gpu-shared."));
}

static void explain_reasons(const wording *w, const dc_placement *placement, size_t count)
{
    for (size_t i = 0; i < count; i++)
        dc_finding_explain(w->added,
                           dc_reason_text(placement->release, &placement->reasons.list[i]));
}

static void word_mismatch(const wording *w)
{
    SAY(w, "%s ran on device %d, but the settings select device %d", all_names(w).text,
        w->finding->ordinal, w->finding->selected);
    dc_placement placement = dc_job_placement(w->first);
    explain_reasons(w, &placement, placement.reasons.count);
}

static void word_reason(const wording *w)
{
    const dc_reason *reason = &w->finding->reason;
    dc_placement placement = dc_job_placement(w->first);
    json_t *text = dc_reason_text(placement.release, reason);
    SAY(w, "%s, %s", name_of(w, w->first).text, json_string_value(text));
    json_decref(text);
    if (dc_reason_remedy(reason))
        set(w, "remedy", json_string(dc_reason_remedy(reason)));
    if (w->finding->rule == DC_RULE_ASSIGNMENT_ABORTS)
        explain_reasons(w, &placement, placement.reasons.count - 1);
}

static void word_unknown_rank(const wording *w)
{
    dc_placement placement = dc_job_placement(w->first);
    SAY(w, "%s, Kokkos %s does not read %s", name_of(w, w->first).text,
        dc_release_spell(placement.release.version).text, placement.ranks.launcher->local_rank);
}

static void word_conflict(const wording *w)
{
    const char *stale = w->finding->reason.setting;
    SAY(w, "%s, %.99s but %.99s", name_of(w, w->first).text,
        dc_job_placement(w->first).ranks.source, stale);
    EXPLAIN(w, "%.99s wins", stale);
}

static void word_stray(const wording *w)
{
    const dc_job_gpu *gpu = w->finding->device->gpu;
    SAY(w, "%s held a context on device %d and ran no work there", all_names(w).text,
        w->finding->ordinal);
    EXPLAIN(w, "on %s that is %s (%s)", w->first->host, gpu->uuid, gpu->pci);
}

static const char *short_name(const dc_job_gpu *gpu)
{
    return *gpu->pci ? gpu->pci : gpu->uuid;
}

/* A line for each of the first few devices for which `describe` has words. */
static void give_examples(const wording *w, bool (*describe)(const dc_job_process *,
                                                             const dc_job_device *, dc_phrase *))
{
    size_t shown = 0;
    for (size_t i = 0; i < w->processes->count && shown < EXAMPLES_SHOWN; i++) {
        const dc_job_process *process = &w->job->processes[w->processes->items[i]];
        for (size_t j = 0; j < process->device_count && shown < EXAMPLES_SHOWN; j++) {
            dc_phrase line = name_of(w, process);
            if (process->rank != DC_NONE && process->host)
                dc_phrase_add(&line, " of %s", process->host);
            if (describe(process, &process->devices[j], &line)) {
                dc_finding_explain(w->added, dc_json_text(line.text));
                shown++;
            }
        }
    }
}

static bool describe_far_gpu(const dc_job_process *process, const dc_job_device *device,
                             dc_phrase *line)
{
    if (!(device->marks & DC_MARK_FAR))
        return false;
    dc_phrase_add(line, ", on CPUs %.60s, uses %s; %s is nearer", process->cpu_list,
                  short_name(device->gpu), short_name(process->node->gpus[device->nearest].gpu));
    return true;
}

static void word_far_gpu(const wording *w)
{
    SAY(w, "a rank's GPU is not its nearest");
    give_examples(w, describe_far_gpu);
    remedy_by_launcher(w, DC_REMEDY_NEAR_GPU, "");
}

static bool describe_far_cpus(const dc_job_process *process, const dc_job_device *device,
                              dc_phrase *line)
{
    if (!device->has_far_cpus)
        return false;
    dc_phrase_add(line, " runs on CPUs %.60s; %s is beside %.60s", process->cpu_list,
                  short_name(device->gpu), device->gpu->cpu_list);
    return true;
}

static void word_far_cpus(const wording *w)
{
    SAY(w, "no CPU of %s is beside the GPU in use", all_names(w).text);
    give_examples(w, describe_far_cpus);
    remedy_by_launcher(w, DC_REMEDY_NEAR_GPU, "");
}

static void word_outside(const wording *w)
{
    SAY(w, "%s used GPU %d of the node, which the scheduler did not give the job",
        all_names(w).text, w->finding->node_gpu);
    if (w->finding->reason.setting)
        EXPLAIN(w, "the job has %.200s", w->finding->reason.setting);
    set(w, "host", dc_json_text(w->first->host));
    set(w, "gpu", dc_json_text(w->finding->device->gpu->uuid));
}

static void word_idle(const wording *w)
{
    const dc_job_figures *figures = &w->finding->figures;
    SAY(w, "nothing runs on %u of the job's %u GPUs%s", figures->idle, figures->gpus,
        on_host(w->first).text);
    if (w->first->has_unseen_work)
        EXPLAIN(w, "without Kokkos, only the first launch and the contexts tell which are in use");
    note_other_cases(w);
    set(w, "host", dc_json_text(w->first->host));
    set(w, "idle", json_integer(figures->idle));
    bool has_spare_ranks = figures->ranks > figures->gpus - figures->idle;
    remedy_by_launcher(w, has_spare_ranks ? DC_REMEDY_OWN_GPU : DC_REMEDY_MORE_RANKS, "");
}

static void word_unused(const wording *w)
{
    SAY(w, "%s saw a GPU and ran nothing on one", all_names(w).text);
}

static bool describe_outsider(const dc_job_process *process, const dc_job_device *device,
                              dc_phrase *line)
{
    (void)process;
    const dc_job_outsider *outsider = device->gpu->outsider;
    if (!device->is_used || !outsider)
        return false;
    dc_phrase_add(line, " uses %s, which process %" PRId64 " (%.60s) holds too", device->gpu->uuid,
                  outsider->pid, outsider->name ? outsider->name : "name not known");
    return true;
}

static void word_contended(const wording *w)
{
    SAY(w, "a process outside the job holds the GPU of %s", all_names(w).text);
    give_examples(w, describe_outsider);
}

static void word_cpus(const wording *w)
{
    const dc_job_figures *figures = &w->finding->figures;
    dc_numbers ranks = first_case(w);
    SAY(w, "%s%s: %s for %s", dc_names_of(w->job, &ranks).text,
        w->first->rank == DC_NONE ? "" : on_host(w->first).text,
        dc_counted(figures->cpus, "CPU").text, dc_counted(figures->threads, "thread").text);
    free(ranks.items);
    EXPLAIN(w, "%s may run on CPUs %.60s", name_of(w, w->first).text, w->first->cpu_list);
    note_other_cases(w);
    remedy_by_launcher(w, DC_REMEDY_OWN_CPUS, "");
}

static void (*const words_of[DC_RULE_LIMIT])(const wording *) = {
    [DC_RULE_GPU_SHARED] = word_sharing,
    [DC_RULE_ASSIGNMENT_MISMATCH] = word_mismatch,
    [DC_RULE_ASSIGNMENT_ABORTS] = word_reason,
    [DC_RULE_FAR_GPU] = word_far_gpu,
    [DC_RULE_STRAY_CONTEXT] = word_stray,
    [DC_RULE_LOCAL_RANK_UNKNOWN] = word_unknown_rank,
    [DC_RULE_LOCAL_RANK_CONFLICT] = word_conflict,
    [DC_RULE_SETTING_MISREAD] = word_reason,
    [DC_RULE_OUTSIDE_ALLOCATION] = word_outside,
    [DC_RULE_GPU_IDLE] = word_idle,
    [DC_RULE_GPU_UNUSED] = word_unused,
    [DC_RULE_GPU_CONTENDED] = word_contended,
    [DC_RULE_CPUS_SHARED] = word_cpus,
    [DC_RULE_FAR_CPUS] = word_far_cpus,
};

void dc_words_for_placement(const dc_job *job, const dc_merged_finding *entry, json_t *added)
{
    const dc_job_finding *finding = &entry->finding;
    const wording w = {job, &entry->processes, finding, finding->process, added};
    if (finding->is_others)
        SAY(&w, "%s, in other ways", all_names(&w).text);
    else
        words_of[finding->rule](&w);
}
