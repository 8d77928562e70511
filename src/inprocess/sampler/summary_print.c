/* No number here is printed with a decimal point of printf's, which follows the program's locale.
 */
#include "src/inprocess/sampler/summary.h"

#include <inttypes.h>
#include <unistd.h>

#include "ref/setting.h"
#include "src/inprocess/sampler/estimate_text.h"

void dc_summary_print_text(dc_buffer *out, const dc_summary *summary)
{
    dc_buffer_add(out,
                  "devcheck: process %d sampled %" PRIu64 " of %" PRIu64 " kernels (%s, seed %u)\n",
                  (int)getpid(), summary->samples, summary->calls,
                  dc_settings_rate(summary->settings).text, summary->settings->seed);
    dc_buffer_add(out, "%12s %9s %11s  %-24s %s\n", "calls", "samples", "total time",
                  "95% interval", "label");
    for (size_t i = 0; i < summary->row_count; i++) {
        const dc_summary_row *row = &summary->rows[i];
        dc_buffer_add(out, "%12" PRIu64 " %9" PRIu64 " %11s  %-24s ", row->calls, row->samples,
                      row->samples ? dc_estimate_duration(row->estimate.total).text : "-",
                      dc_estimate_interval(row->estimate).text);
        dc_buffer_add_escaped(out, DC_FOR_TERMINAL, row->label);
        dc_buffer_add(out, "\n");
    }
    if (summary->gpu_clock.is_running)
        dc_buffer_add(out, "clock: the GPU's own, for Cuda kernels\n");
    else if (summary->gpu_clock.why_not && *summary->gpu_clock.why_not)
        dc_buffer_add(out, "clock: the host's; %s\n", dc_shown(summary->gpu_clock.why_not).text);
    for (size_t i = 0; i < summary->warning_count; i++)
        dc_buffer_add(out, "warning: %s\n", summary->warnings[i]);
}

static void print_json_time(dc_buffer *out, const char *key, bool known, double nanoseconds)
{
    dc_buffer_add(out, known ? ", \"%s\": %.0f" : ", \"%s\": null", key, nanoseconds);
}

static void print_json_row(dc_buffer *out, const dc_summary_row *row)
{
    dc_estimate estimate = row->estimate;
    dc_buffer_add(out, "{\"label\": \"");
    dc_buffer_add_escaped(out, DC_FOR_JSON, row->label);
    dc_buffer_add(out, "\", \"calls\": %" PRIu64 ", \"samples\": %" PRIu64 ", \"estimate\": \"%s\"",
                  row->calls, row->samples, dc_estimate_kind_names[estimate.kind]);
    print_json_time(out, "measured_ns", true, row->measured_ns);
    print_json_time(out, "total_ns", estimate.kind != DC_ESTIMATE_NONE, estimate.total);
    print_json_time(out, "low_ns", estimate.kind >= DC_ESTIMATE_ROUGH, estimate.low);
    print_json_time(out, "high_ns", estimate.kind >= DC_ESTIMATE_ROUGH, estimate.high);
    const dc_tally *random = &row->timings.random;
    dc_buffer_add(out, ", \"random\": {\"samples\": %" PRIu64, random->count);
    print_json_time(out, "sum_ns", true, random->sum);
    print_json_time(out, "shortest_ns", true, random->shortest);
    print_json_time(out, "longest_ns", true, random->longest);
    print_json_time(out, "squared_deviations", true, random->squared_deviations);
    dc_buffer_add(out, "}}");
}

static const char *json_switch(bool value)
{
    return value ? "true" : "false";
}

static void print_json_process(dc_buffer *out, const dc_summary *summary)
{
    const char *why_not = summary->gpu_clock.why_not;
    dc_buffer_add(out, summary->rank == DC_NONE ? " \"rank\": null" : " \"rank\": %d",
                  summary->rank);
    dc_buffer_add(out, ", \"complete\": %s, \"clock\": \"%s\", \"why_host_clock\": \"",
                  json_switch(summary->is_complete),
                  summary->gpu_clock.is_running ? "gpu" : "host");
    dc_buffer_add_escaped(out, DC_FOR_JSON, why_not ? why_not : "");
    dc_buffer_add(
        out,
        "\",\n \"fenced_gpu_times\": %s, \"launch_times\": %s, \"empty_samples\": %" PRIu64
        ", \"lost_samples\": %" PRIu64 ",\n",
        json_switch(summary->by_host.fenced), json_switch(summary->by_host.unfenced),
        summary->gpu_clock.empty, summary->gpu_clock.lost);
}

void dc_summary_print_json(dc_buffer *out, const dc_summary *summary)
{
    const dc_sample_settings *settings = summary->settings;
    dc_buffer_add(out, "{\"format\": 1, \"pid\": %d, \"mode\": \"%s\", \"percent\": %s,\n",
                  (int)getpid(),
                  settings->period        ? "skip"
                  : settings->first_calls ? "per-label"
                                          : "probability",
                  dc_settings_percent(settings).text);
    dc_buffer_add(out, " \"period\": %u, \"first_calls\": %u, \"fences\": %s,\n", settings->period,
                  settings->first_calls, json_switch(settings->fences));
    dc_buffer_add(out, " \"seed\": %u, \"generator\": \"%s\",\n", settings->seed,
                  settings->libc == DC_SAMPLE_MACOS ? "macos" : "glibc");
    print_json_process(out, summary);
    dc_buffer_add(out, " \"calls\": %" PRIu64 ", \"samples\": %" PRIu64 ",\n \"labels\": [",
                  summary->calls, summary->samples);
    for (size_t i = 0; i < summary->row_count; i++) {
        dc_buffer_add(out, i ? ",\n  " : "\n  ");
        print_json_row(out, &summary->rows[i]);
    }
    dc_buffer_add(out, "],\n \"warnings\": [");
    for (size_t i = 0; i < summary->warning_count; i++)
        dc_buffer_add(out, "%s\n  \"%s\"", i ? "," : "", summary->warnings[i]);
    dc_buffer_add(out, "]}\n");
}
