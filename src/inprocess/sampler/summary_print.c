/* No number here is printed with a decimal point of printf's, which follows the program's locale.
 */
#include "src/inprocess/sampler/summary.h"

#include <inttypes.h>
#include <unistd.h>

#include "ref/setting.h"
#include "src/base/text/escape.h"

static dc_sampler_phrase duration(double nanoseconds)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    size_t unit = 0;
    for (; nanoseconds >= 1000 && unit + 1 < DC_COUNT(units); unit++)
        nanoseconds /= 1000;
    uint64_t hundredths = (uint64_t)(nanoseconds * 100 + 0.5);
    dc_sampler_phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%" PRIu64 ".%02" PRIu64 " %s", hundredths / 100,
             hundredths % 100, units[unit]);
    return phrase;
}

static dc_sampler_phrase interval(dc_estimate estimate)
{
    static const dc_sampler_phrase without[] = {[DC_ESTIMATE_NONE] = {"never sampled"},
                                                [DC_ESTIMATE_TOO_FEW] = {"too few samples"},
                                                [DC_ESTIMATE_EXACT] = {"exact"}};
    dc_sampler_phrase phrase = without[estimate.kind];
    if (estimate.kind == DC_ESTIMATE_ROUGH || estimate.kind == DC_ESTIMATE_INTERVAL)
        snprintf(phrase.text, sizeof phrase.text, "%.30s to %.30s%s", duration(estimate.low).text,
                 duration(estimate.high).text, estimate.kind == DC_ESTIMATE_ROUGH ? " ?" : "");
    return phrase;
}

void dc_summary_print_text(FILE *stream, const dc_summary *summary)
{
    fprintf(stream,
            "devcheck: process %d sampled %" PRIu64 " of %" PRIu64 " kernels (%s, seed %u)\n",
            (int)getpid(), summary->samples, summary->calls,
            dc_settings_rate(summary->settings).text, summary->settings->seed);
    fprintf(stream, "%12s %9s %11s  %-24s %s\n", "calls", "samples", "total time", "95% interval",
            "label");
    for (size_t i = 0; i < summary->row_count; i++) {
        const dc_summary_row *row = &summary->rows[i];
        dc_sampler_phrase total =
            row->samples ? duration(row->estimate.total) : (dc_sampler_phrase){"-"};
        fprintf(stream, "%12" PRIu64 " %9" PRIu64 " %11s  %-24s ", row->calls, row->samples,
                total.text, interval(row->estimate).text);
        dc_escape_print(stream, DC_FOR_TERMINAL, row->label);
        fputc('\n', stream);
    }
    for (size_t i = 0; i < summary->warning_count; i++)
        fprintf(stream, "warning: %s\n", summary->warnings[i]);
}

static void print_json_time(FILE *stream, const char *key, bool known, double nanoseconds)
{
    fprintf(stream, known ? ", \"%s\": %.0f" : ", \"%s\": null", key, nanoseconds);
}

static void print_json_row(FILE *stream, const dc_summary_row *row)
{
    static const char *const kinds[] = {[DC_ESTIMATE_NONE] = "never-sampled",
                                        [DC_ESTIMATE_TOO_FEW] = "too-few-samples",
                                        [DC_ESTIMATE_ROUGH] = "rough-interval",
                                        [DC_ESTIMATE_INTERVAL] = "interval",
                                        [DC_ESTIMATE_EXACT] = "exact"};
    dc_estimate estimate = row->estimate;
    fputs("{\"label\": \"", stream);
    dc_escape_print(stream, DC_FOR_JSON, row->label);
    fprintf(stream, "\", \"calls\": %" PRIu64 ", \"samples\": %" PRIu64 ", \"estimate\": \"%s\"",
            row->calls, row->samples, kinds[estimate.kind]);
    print_json_time(stream, "measured_ns", true, row->measured_ns);
    print_json_time(stream, "total_ns", estimate.kind != DC_ESTIMATE_NONE, estimate.total);
    print_json_time(stream, "low_ns", estimate.kind >= DC_ESTIMATE_ROUGH, estimate.low);
    print_json_time(stream, "high_ns", estimate.kind >= DC_ESTIMATE_ROUGH, estimate.high);
    fputc('}', stream);
}

void dc_summary_print_json(FILE *stream, const dc_summary *summary)
{
    const dc_sample_settings *settings = summary->settings;
    fprintf(stream, "{\"format\": 1, \"pid\": %d, \"mode\": \"%s\", \"percent\": %s,\n",
            (int)getpid(),
            settings->period        ? "skip"
            : settings->first_calls ? "per-label"
                                    : "probability",
            dc_settings_percent(settings).text);
    fprintf(stream, " \"period\": %u, \"first_calls\": %u, \"fences\": %s,\n", settings->period,
            settings->first_calls, settings->fences ? "true" : "false");
    fprintf(stream, " \"seed\": %u, \"generator\": \"%s\",\n", settings->seed,
            settings->libc == DC_SAMPLE_MACOS ? "macos" : "glibc");
    fprintf(stream, " \"calls\": %" PRIu64 ", \"samples\": %" PRIu64 ",\n \"labels\": [",
            summary->calls, summary->samples);
    for (size_t i = 0; i < summary->row_count; i++) {
        fputs(i ? ",\n  " : "\n  ", stream);
        print_json_row(stream, &summary->rows[i]);
    }
    fputs("],\n \"warnings\": [", stream);
    for (size_t i = 0; i < summary->warning_count; i++)
        fprintf(stream, "%s\n  \"%s\"", i ? "," : "", summary->warnings[i]);
    fputs("]}\n", stream);
}
