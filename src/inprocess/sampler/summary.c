#include "src/inprocess/sampler/summary.h"

#include <string.h>
#include <sys/mman.h>

#include "src/inprocess/sampler/guest.h"

static bool goes_before(const dc_summary_row *a, const dc_summary_row *b)
{
    if (a->estimate.total != b->estimate.total)
        return a->estimate.total > b->estimate.total;
    return strcmp(a->label, b->label) < 0;
}

/* Shell's sort, since qsort() takes from the heap. */
static void sort(dc_summary_row *rows, size_t count)
{
    for (size_t gap = count; gap > 1;) {
        gap = gap < 5 ? 1 : gap * 5 / 11;
        for (size_t i = gap; i < count; i++) {
            dc_summary_row row = rows[i];
            size_t place = i;
            for (; place >= gap && goes_before(&row, &rows[place - gap]); place -= gap)
                rows[place] = rows[place - gap];
            rows[place] = row;
        }
    }
}

static void add_waiting_sample(const dc_sampled_label *label, bool is_first_call,
                               uint64_t nanoseconds, void *context)
{
    dc_summary *summary = context;
    if (label->index >= summary->row_capacity)
        return;
    dc_timings *timings = &summary->rows[label->index].timings;
    dc_tally_add(is_first_call ? &timings->first : &timings->random, (double)nanoseconds);
}

/* Each label's row is at its index. */
static void fill_rows(const dc_sampled_label *newest, dc_summary *summary)
{
    for (const dc_sampled_label *label = newest; label; label = label->older) {
        dc_summary_row *row = &summary->rows[label->index];
        row->label = label->text;
        row->calls = dc_counts_sum(label, &row->timings);
    }
    /* A sample that is settled between these two steps is missed this once, never counted twice. */
    dc_guest_lock();
    summary->gpu_clock = dc_gpu_clock_read(add_waiting_sample, summary);
    dc_guest_unlock();
}

static void estimate_rows(dc_summary *summary)
{
    for (size_t i = 0; i < summary->row_capacity; i++) {
        dc_summary_row row = summary->rows[i];
        const dc_tally *first = &row.timings.first, *random = &row.timings.random;
        if (!row.calls)
            continue;
        row.samples = first->count + random->count;
        row.calls = row.calls > row.samples ? row.calls : row.samples; /* they were read apart */
        row.measured_ns = first->sum + random->sum;
        row.estimate = dc_estimate_total(row.calls, first, random);
        summary->calls += row.calls;
        summary->samples += row.samples;
        summary->rows[summary->row_count++] = row;
    }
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
    warn_if(summary, summary->by_host.unfenced,
            "without KOKKOS_TOOLS_GLOBALFENCES=on, a GPU kernel's time is only that of its launch");
    warn_if(summary, summary->gpu_clock.empty > 0,
            "some samples launched nothing and count as 0, as kernels do that a graph captures");
    warn_if(summary, summary->gpu_clock.lost > 0,
            "some samples are left out: they were still running, or another profiler took their "
            "records");
}

bool dc_summary_gather(const dc_sample_settings *settings, dc_summary *out)
{
    const dc_sampled_label *newest = dc_labels_newest();
    *out = (dc_summary){settings, .row_capacity = newest->index + 1, .rank = DC_NONE,
                        .by_host = dc_timing_of_devices()};
    if (!(out->rows = dc_guest_map(out->row_capacity * sizeof *out->rows)))
        return false;
    fill_rows(newest, out);
    estimate_rows(out);
    sort(out->rows, out->row_count);
    add_warnings(out);
    return true;
}

void dc_summary_free(dc_summary *summary)
{
    munmap(summary->rows, summary->row_capacity * sizeof *summary->rows);
}
