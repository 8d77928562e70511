#include "src/command/profile/profile.h"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "ref/status.h"
#include "src/command/profile/merge.h"
#include "src/command/verdict/json.h"
#include "src/inprocess/sampler/estimate_text.h"

#define FORMAT 1
#define LARGEST 9e18 /* of a count or a time, so that it is a JSON integer here */

typedef struct {
    dc_profile_merge merge;
    bool was_asked_for;
    size_t processes, cut_short, on_gpu_clock, unreadable;
    double calls, samples, empty_samples, lost_samples;
    double percent, seed; /* the first process's */
    bool percents_differ, seeds_differ, has_launch_times, has_fenced_times;
    char why_host_clock[256], first_unreadable[NAME_MAX + 1];
} job_profile;

/* Reals, because a sum of squares can pass 2^63. */
static json_t *load(int directory, const char *name)
{
    int descriptor = openat(directory, name, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "r");
    json_t *document = file ? json_loadf(file, JSON_DECODE_INT_AS_REAL, NULL) : NULL;
    if (file)
        fclose(file);
    return document;
}

static double number_at(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

static bool is_amount(double number)
{
    return number >= 0 && number <= LARGEST;
}

static bool read_label(json_t *entry, const char **text, uint64_t *calls_out, dc_timings *out)
{
    double calls, samples, measured, random_samples;
    dc_tally random;
    if (json_unpack(entry, "{s:s, s:F, s:F, s:F, s:{s:F, s:F, s:F, s:F, s:F}}", "label", text,
                    "calls", &calls, "samples", &samples, "measured_ns", &measured, "random",
                    "samples", &random_samples, "sum_ns", &random.sum, "shortest_ns",
                    &random.shortest, "longest_ns", &random.longest, "squared_deviations",
                    &random.squared_deviations))
        return false;
    if (!is_amount(calls) || !is_amount(measured) || !is_amount(random.longest) || calls < 1 ||
        samples > calls || random_samples > samples || random_samples < 0 || random.sum < 0 ||
        random.sum > measured)
        return false;
    random.count = (uint64_t)random_samples;
    *calls_out = (uint64_t)calls;
    *out = (dc_timings){{(uint64_t)samples - random.count, .sum = measured - random.sum}, random};
    return true;
}

/* With a NULL `merge`, only checks them. */
static bool read_labels(const json_t *labels, dc_profile_merge *merge)
{
    size_t i;
    json_t *entry;
    json_array_foreach (labels, i, entry) {
        const char *text;
        uint64_t calls;
        dc_timings timings;
        if (!read_label(entry, &text, &calls, &timings))
            return false;
        if (merge)
            dc_profile_merge_label(merge, text, calls, &timings);
    }
    return json_is_array(labels);
}

static void note_process(const json_t *file, job_profile *job)
{
    const char *clock = dc_text_at(file, "clock"), *why = dc_text_at(file, "why_host_clock");
    if (job->processes++ == 0) {
        job->percent = number_at(file, "percent");
        job->seed = number_at(file, "seed");
    }
    job->percents_differ |= number_at(file, "percent") != job->percent;
    job->seeds_differ |= number_at(file, "seed") != job->seed;
    job->cut_short += !json_is_true(json_object_get(file, "complete"));
    job->on_gpu_clock += clock && !strcmp(clock, "gpu");
    job->has_launch_times |= json_is_true(json_object_get(file, "launch_times"));
    job->has_fenced_times |= json_is_true(json_object_get(file, "fenced_gpu_times"));
    job->calls += number_at(file, "calls");
    job->samples += number_at(file, "samples");
    job->empty_samples += number_at(file, "empty_samples");
    job->lost_samples += number_at(file, "lost_samples");
    if (why && !job->why_host_clock[0])
        DC_APPEND_TO(job->why_host_clock, "%s", why);
}

static void read_process(int directory, const char *name, job_profile *job)
{
    json_t *file = load(directory, name);
    const json_t *labels = json_object_get(file, "labels"), *rank = json_object_get(file, "rank");
    double pid = number_at(file, "pid");
    if (number_at(file, "format") == FORMAT && is_amount(pid) &&
        is_amount(json_number_value(rank)) && read_labels(labels, NULL)) {
        note_process(file, job);
        if (json_is_number(rank) || json_array_size(labels) > 0)
            dc_profile_merge_process(
                &job->merge, json_is_number(rank) ? (int64_t)json_number_value(rank) : DC_NONE,
                (int64_t)pid);
        read_labels(labels, &job->merge);
    } else if (job->unreadable++ == 0) {
        DC_APPEND_TO(job->first_unreadable, "%s", name);
    }
    json_decref(file);
}

static int is_profile(const struct dirent *entry)
{
    return fnmatch("*.profile", entry->d_name, FNM_PERIOD) == 0;
}

/* A file's name starts with its rank, so this order keeps a rank's processes together. */
static void read_directory(const char *path, job_profile *job)
{
    int directory = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (directory < 0)
        return;
    json_t *run = load(directory, "run.json");
    job->was_asked_for |= json_is_number(json_object_get(run, "sample"));
    json_decref(run);
    struct dirent **entries = NULL;
    int count = scandirat(directory, ".", &entries, is_profile, versionsort);
    for (int i = 0; i < count; i++) {
        read_process(directory, entries[i]->d_name, job);
        free(entries[i]);
    }
    free(entries);
    close(directory);
}

static json_t *whole(bool is_known, double number)
{
    return is_known && is_amount(number) ? json_integer((json_int_t)(number + 0.5)) : json_null();
}

static json_t *label_entry(const dc_profile_label *label, double all_ns)
{
    dc_estimate estimate = label->estimate;
    bool is_timed = estimate.kind != DC_ESTIMATE_NONE,
         has_interval = estimate.kind >= DC_ESTIMATE_ROUGH;
    const dc_timings *timings = &label->sum.timings;
    return json_pack("{s:s, s:o, s:o, s:s, s:o, s:o, s:o, s:f, s:o, s:o, s:o, s:o}", "label",
                     label->text, "calls", whole(true, (double)label->sum.calls), "samples",
                     whole(true, (double)(timings->first.count + timings->random.count)),
                     "estimate", dc_estimate_kind_names[estimate.kind], "total_ns",
                     whole(is_timed, estimate.total), "low_ns", whole(has_interval, estimate.low),
                     "high_ns", whole(has_interval, estimate.high), "share",
                     all_ns > 0 ? estimate.total / all_ns : 0, "min_ns",
                     whole(is_timed, label->least_ns), "max_ns", whole(is_timed, label->most_ns),
                     "slowest_rank", whole(is_timed, (double)label->slowest.rank), "slowest_pid",
                     whole(is_timed, (double)label->slowest.pid));
}

static bool any_label_is(const dc_profile_merge *merge, dc_estimate_kind kind)
{
    for (size_t i = 0; i < merge->labels.count; i++)
        if (merge->labels.items[i]->estimate.kind == kind)
            return true;
    return false;
}

#define WARN_IF(condition, ...)                                                                    \
    (void)((condition) && json_array_append_new(warnings, dc_json_format(__VA_ARGS__)))

static json_t *warnings_of(const job_profile *job)
{
    json_t *warnings = json_array();
    WARN_IF(!job->processes && !job->unreadable,
            "No process left a profile: none used Kokkos, or none could write one.");
    WARN_IF(job->unreadable, "Files that cannot be read are left out: %zu, such as %s.",
            job->unreadable, job->first_unreadable);
    WARN_IF(job->cut_short, "%zu of %zu processes were cut short, and lack their last kernels.",
            job->cut_short, job->processes);
    WARN_IF((job->has_launch_times || job->has_fenced_times) && job->why_host_clock[0],
            "The GPU's clock could not be used: %s.", job->why_host_clock);
    WARN_IF(job->has_launch_times,
            "A GPU kernel's time here is only that of its launch. KOKKOS_TOOLS_GLOBALFENCES=on "
            "waits for each sample, unless the program captures graphs.");
    WARN_IF(job->has_fenced_times, "A GPU kernel's time here includes its launch and a fence.");
    WARN_IF(
        job->empty_samples > 0,
        "%.0f of the samples launched nothing and count as 0, as kernels do that a graph captures.",
        job->empty_samples);
    WARN_IF(job->lost_samples > 0,
            "%.0f samples are left out: they were still running, or another profiler took their "
            "records.",
            job->lost_samples);
    WARN_IF(
        any_label_is(&job->merge, DC_ESTIMATE_ROUGH),
        "An interval with ? rests on under 300 samples, too few to be sure of rare slow calls.");
    WARN_IF(job->processes > 1 && !job->seeds_differ && job->samples < job->calls,
            "All processes had one seed, so they may have sampled alike, and intervals may be too "
            "narrow.");
    return warnings;
}

static json_t *describe(const job_profile *job)
{
    const char *clock = !job->on_gpu_clock                    ? "host"
                        : job->on_gpu_clock == job->processes ? "gpu"
                                                              : "mixed";
    return json_pack("{s:I, s:I, s:o, s:s, s:o, s:o, s:o}", "processes", (json_int_t)job->processes,
                     "cut_short", (json_int_t)job->cut_short, "percent",
                     job->processes && !job->percents_differ ? json_real(job->percent)
                                                             : json_null(),
                     "clock", clock, "calls", whole(true, job->calls), "samples",
                     whole(true, job->samples), "warnings", warnings_of(job));
}

void dc_profile_add(json_t *report, const char *const *directories, size_t count)
{
    job_profile job = {0};
    for (size_t i = 0; i < count; i++)
        read_directory(directories[i], &job);
    if (!job.was_asked_for && !job.processes && !job.unreadable)
        return;
    dc_profile_merge_finish(&job.merge);
    double all_ns = 0;
    for (size_t i = 0; i < job.merge.labels.count; i++)
        all_ns += job.merge.labels.items[i]->estimate.total;
    json_t *labels = json_array();
    for (size_t i = 0; i < job.merge.labels.count; i++)
        json_array_append_new(labels, label_entry(job.merge.labels.items[i], all_ns));
    json_object_set_new(report, "profile", labels);
    json_object_set_new(report, "sampling", describe(&job));
    dc_profile_merge_free(&job.merge);
}
