#include "src/command/report/losses.h"

#include <inttypes.h>

#include "src/command/report/names.h"
#include "src/command/report/nodes.h"

#define MISSING_LISTED 100000

typedef struct {
    const dc_job_process *process;
} member;

static int compare_members(const void *first, const void *second)
{
    const dc_job_process *a = ((const member *)first)->process;
    const dc_job_process *b = ((const member *)second)->process;
    int order = dc_compare_launches(a, b);
    return order ? order : DC_COMPARE(a->rank, b->rank);
}

static void note_gap(int64_t first, int64_t end, dc_ranges *ranges, json_t *missing)
{
    if (first < end)
        dc_ranges_add(ranges, first, end - 1);
    for (; first < end && json_array_size(missing) < MISSING_LISTED; first++)
        json_array_append_new(missing, json_integer(first));
}

/* Where the launcher gives no size, only the gaps below the highest rank can be told. */
static void find_missing_in(dc_stored_job *job, const member *first, const member *end,
                            json_t *missing)
{
    dc_ranges ranges = {0};
    int64_t next = 0;
    for (const member *each = first; each < end; each++) {
        note_gap(next, each->process->rank, &ranges, missing);
        next = each->process->rank + 1;
    }
    int64_t size = first->process->size > next ? first->process->size : next;
    note_gap(next, size, &ranges, missing);
    if (ranges.count)
        dc_job_problem(job, NULL,
                       "missing rank%s %s of %s: stopped before Kokkos started, ran no Kokkos, or "
                       "on a node that the settings, the checker or the directory did not reach",
                       ranges.count > 1 ? "s" : "", dc_ranges_end(&ranges).text,
                       dc_grouped(size).text);
}

static json_t *find_missing(dc_stored_job *job)
{
    DC_LIST(member) ranks = {0};
    DC_EACH (process, job->processes)
        if (process->rank != DC_NONE)
            DC_APPEND(ranks)->process = process;
    DC_SORT(ranks, compare_members);
    json_t *missing = json_array();
    for (size_t first = 0, end = 0; first < ranks.count; first = end) {
        while (end < ranks.count &&
               !dc_compare_launches(ranks.items[first].process, ranks.items[end].process))
            end++;
        find_missing_in(job, ranks.items + first, ranks.items + end, missing);
    }
    free(ranks.items);
    return missing;
}

static void find_unfinished(dc_stored_job *job)
{
    dc_numbers unfinished = {0};
    DC_EACH (process, job->processes)
        if (process->marks & DC_MARK_INCOMPLETE && !process->is_damaged)
            *DC_APPEND(unfinished) = process - job->processes.items;
    if (unfinished.count)
        dc_job_problem(
            job, unfinished.count == 1 ? job->processes.items[unfinished.items[0]].file : NULL,
            "%s left no end: killed, still running or out of disk space; the counts may "
            "be as little as half",
            dc_who(job, &unfinished).text);
    free(unfinished.items);
}

json_t *dc_losses_find(dc_stored_job *job, const dc_result *result)
{
    json_t *of_files = job->problems; /* there may be thousands, so they come last */
    job->problems = json_array();
    json_t *missing = find_missing(job);
    find_unfinished(job);
    if (result->job && result->status == DC_NONE)
        dc_job_problem(job, DC_RESULT_FILE,
                       "has no status: the command is still running, or devcheck was killed");
    if (result->signal != DC_NONE)
        dc_job_problem(job, NULL, "the command was cut short by signal %" PRId64, result->signal);
    if (result->files > (int64_t)job->files)
        dc_job_problem(job, NULL, "the run left %s, and only %zu can be found",
                       dc_counted(result->files, "file").text, job->files);
    json_array_extend(job->problems, of_files);
    json_decref(of_files);
    return missing;
}
