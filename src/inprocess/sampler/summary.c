#include "src/inprocess/sampler/summary.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "ref/setting.h"
#include "src/base/system/launched.h"
#include "src/base/system/path.h"
#include "src/base/text/escape.h"
#include "src/inprocess/sampler/guest.h"

static char json_path[2 * PATH_MAX]; /* empty if no file is wanted */
static int32_t world_rank;
static bool is_forked;

/* Each kernel belongs in the summary of the process that ran it. */
static void start_afresh_in_child(void)
{
    is_forked = true;
    dc_labels_clear();
}

/* Made absolute now, since the program may change directory before it ends. */
static void keep_json_path(const char *setting)
{
    char absolute[PATH_MAX];
    dc_span path = dc_setting_trim(setting ? setting : "");
    snprintf(json_path, sizeof json_path, "%.*s", (int)path.length, path.start);
    if (*json_path && strcmp(json_path, "-") && dc_path_absolute(json_path, absolute))
        snprintf(json_path, sizeof json_path, "%s", absolute);
}

bool dc_summary_prepare(const dc_sample_settings *settings)
{
    static bool watches_forks;
    keep_json_path(getenv("DEVCHECK_SAMPLER_JSON"));
    bool wanted = settings->summary || *json_path;
    if (*json_path)
        world_rank = dc_launched_ranks().world_rank;
    if (wanted && !watches_forks)
        watches_forks = pthread_atfork(NULL, NULL, start_afresh_in_child) == 0;
    return wanted;
}

static int longest_first(const void *left, const void *right)
{
    const dc_summary_row *a = left, *b = right;
    if (a->estimate.total != b->estimate.total)
        return a->estimate.total > b->estimate.total ? -1 : 1;
    return strcmp(a->label, b->label);
}

static void add_row(dc_summary *summary, const dc_label_entry *label)
{
    uint64_t calls = label->calls, samples = label->first.count + label->random.count;
    if (!calls)
        return;
    summary->rows[summary->row_count++] =
        (dc_summary_row){label->text, calls, samples, label->first.sum + label->random.sum,
                         dc_estimate_total(calls, &label->first, &label->random)};
    summary->calls += calls;
    summary->samples += samples;
}

static bool gather_rows(dc_summary *summary)
{
    size_t count = 0;
    dc_guest_lock();
    for (const dc_label_entry *label = dc_labels_newest(); label; label = label->older)
        count++;
    summary->rows = dc_guest_allocate(count * sizeof *summary->rows);
    for (const dc_label_entry *label = dc_labels_newest(); label && summary->rows;
         label = label->older)
        add_row(summary, label);
    dc_guest_unlock();
    if (summary->rows)
        qsort(summary->rows, summary->row_count, sizeof *summary->rows, longest_first);
    return summary->rows != NULL;
}

static bool any_row_is(const dc_summary *summary, dc_estimate_kind kind)
{
    for (size_t i = 0; i < summary->row_count; i++)
        if (summary->rows[i].estimate.kind == kind)
            return true;
    return false;
}

static void warn_if(dc_summary *summary, bool applies, const char *warning)
{
    if (applies)
        summary->warnings[summary->warning_count++] = warning;
}

static void add_warnings(dc_summary *summary)
{
    bool periodic = summary->settings->period > 1, missed = any_row_is(summary, DC_ESTIMATE_NONE);
    warn_if(summary, missed && periodic,
            "skip mode never sampled some labels, which are rare or out of step with its period; "
            "DEVCHECK_SAMPLER_PER_LABEL=on misses none");
    warn_if(summary, missed && !periodic,
            "some labels were never sampled; DEVCHECK_SAMPLER_PER_LABEL=on misses none");
    warn_if(summary, any_row_is(summary, DC_ESTIMATE_TOO_FEW),
            "some labels have too few samples for an interval; raise KOKKOS_TOOLS_SAMPLER_PROB");
    bool rough = any_row_is(summary, DC_ESTIMATE_ROUGH);
    warn_if(
        summary, rough,
        "a rough interval (?) rests on under 300 samples, too few to be sure of rare slow calls");
    warn_if(summary, periodic && (rough || any_row_is(summary, DC_ESTIMATE_INTERVAL)),
            "in skip mode an interval holds only if durations do not repeat in step with the "
            "period");
    warn_if(summary, !summary->settings->fences,
            "without KOKKOS_TOOLS_GLOBALFENCES=on, a GPU kernel's time is only that of its launch");
}

/* Gathered first and written at once, so that ranks do not interleave. */
static bool write_form(int descriptor, void (*print)(FILE *, const dc_summary *),
                       const dc_summary *summary)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        return false;
    errno = 0;
    print(stream, summary);
    bool whole = errno != ENOMEM; /* glibc sets no error flag on a stream that cannot grow */
    whole = fclose(stream) == 0 && whole && text && dc_write_all(descriptor, text, size);
    free(text);
    return whole;
}

/* Ranks after the first and forked children each add to the name, so that none overwrites another.
 */
static void name_own_file(char *path, size_t size)
{
    char rank[32] = "", process[32] = "";
    if (world_rank > 0)
        snprintf(rank, sizeof rank, ".rank%d", world_rank);
    if (is_forked)
        snprintf(process, sizeof process, ".pid%d", (int)getpid());
    const char *end = strrchr(json_path, '.');
    end = end && !strcmp(end, ".json") ? end : strchr(json_path, '\0');
    snprintf(path, size, "%.*s%s%s%s", (int)(end - json_path), json_path, rank, process, end);
}

static bool write_json_file(const char *path, const dc_summary *summary)
{
    /* Opening a pipe that nobody reads must fail, not hang; writing to one may wait. */
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NONBLOCK, 0666);
    if (file < 0)
        return false;
    fcntl(file, F_SETFL, 0);
    bool written = write_form(file, dc_summary_print_json, summary);
    return close(file) == 0 && written;
}

static bool write_json(const dc_summary *summary)
{
    char path[sizeof json_path + 64] = "-";
    bool to_output = !strcmp(json_path, "-");
    if (to_output)
        fflush(stdout);
    else
        name_own_file(path, sizeof path);
    if (to_output ? write_form(STDOUT_FILENO, dc_summary_print_json, summary)
                  : write_json_file(path, summary))
        return true;
    const char *cause = strerror(errno);
    dc_say("cannot write the sampler's summary to '%s': %s", dc_shown(path).text, cause);
    return false;
}

void dc_summary_write(const dc_sample_settings *settings)
{
    dc_summary summary = {.settings = settings};
    if (!gather_rows(&summary)) {
        dc_say("there is no memory for the sampler's summary");
        return;
    }
    add_warnings(&summary);
    bool file_failed = *json_path && !write_json(&summary);
    if ((settings->summary || file_failed) &&
        !write_form(STDERR_FILENO, dc_summary_print_text, &summary))
        dc_say("cannot print the sampler's summary: %s", strerror(errno));
    free(summary.rows);
}
