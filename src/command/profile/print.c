#include "src/command/profile/profile.h"

#include <stdlib.h>
#include <string.h>

#include "ref/status.h"
#include "src/base/text/escape.h"
#include "src/command/profile/shorten.h"
#include "src/command/verdict/json.h"
#include "src/inprocess/sampler/estimate_text.h"

#define TEXT_ROWS 20
#define PAGE_ROWS 100
#define TEXT_LABEL 60
#define PAGE_LABEL 90
#define TEXT_BAR 10

typedef struct {
    const char *whole_label;
    char *label;
    long long calls;
    double share, of_longest;
    dc_estimate_text total, interval, least, most;
    char slowest[32];
} row;

typedef struct {
    char title[256];
    row rows[PAGE_ROWS];
    size_t count, left_out;
    bool compares_ranks;
    const json_t *warnings;
    const char *caution; /* or NULL */
} table;

static double number_at(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

static dc_estimate_text duration_at(const json_t *entry, const char *key)
{
    return json_is_number(json_object_get(entry, key)) ? dc_estimate_duration(number_at(entry, key))
                                                       : (dc_estimate_text){"-"};
}

static row row_of(const json_t *entry, double longest_share)
{
    dc_estimate estimate = {.low = number_at(entry, "low_ns"), .high = number_at(entry, "high_ns")};
    while (strcmp(dc_estimate_kind_names[estimate.kind], dc_text_at(entry, "estimate")))
        estimate.kind++;
    row r = {.whole_label = dc_text_at(entry, "label"),
             .calls = dc_number_at(entry, "calls"),
             .share = number_at(entry, "share"),
             .total = duration_at(entry, "total_ns"),
             .interval = dc_estimate_interval(estimate),
             .least = duration_at(entry, "min_ns"),
             .most = duration_at(entry, "max_ns"),
             .slowest = "-"};
    r.of_longest = longest_share > 0 ? r.share / longest_share : 0;
    if (dc_number_at(entry, "slowest_rank") != DC_NONE)
        snprintf(r.slowest, sizeof r.slowest, "rank %.0f", number_at(entry, "slowest_rank"));
    else if (dc_number_at(entry, "slowest_pid") != DC_NONE)
        snprintf(r.slowest, sizeof r.slowest, "pid %.0f", number_at(entry, "slowest_pid"));
    return r;
}

static void write_title(const json_t *sampling, table *out)
{
    const char *clock = dc_text_at(sampling, "clock");
    double processes = number_at(sampling, "processes");
    DC_APPEND_TO(out->title, "%.0f of %.0f kernels sampled in %.0f process%s, by %s",
                 number_at(sampling, "samples"), number_at(sampling, "calls"), processes,
                 processes == 1 ? "" : "es",
                 !strcmp(clock, "gpu")    ? "the GPU's clock"
                 : !strcmp(clock, "host") ? "the host's clock"
                                          : "the GPU's clock in some and the host's in others");
}

static bool fill_table(const json_t *report, size_t most_rows, size_t label_width, table *out)
{
    const json_t *profile = json_object_get(report, "profile");
    const json_t *sampling = json_object_get(report, "sampling");
    if (!sampling)
        return false;
    size_t all = json_array_size(profile), count = all < most_rows ? all : most_rows;
    *out = (table){.count = count,
                   .left_out = all - count,
                   .compares_ranks = number_at(sampling, "processes") > 1,
                   .warnings = json_object_get(sampling, "warnings")};
    write_title(sampling, out);
    if (json_is_true(json_object_get(report, "simulated")))
        out->caution = "Kernels do not run on a simulated node, so their times mean nothing.";
    const char *labels[PAGE_ROWS];
    for (size_t i = 0; i < count; i++) {
        out->rows[i] =
            row_of(json_array_get(profile, i), number_at(json_array_get(profile, 0), "share"));
        labels[i] = out->rows[i].whole_label;
    }
    for (size_t i = 0; i < count; i++)
        out->rows[i].label = dc_shorten_label(labels, count, i, label_width);
    return true;
}

static void print_warning(FILE *stream, dc_escaping target, const char *text)
{
    fputs(target == DC_FOR_HTML ? "<p class=note>" : "  note: ", stream);
    dc_escape_print(stream, target, text);
    fputs(target == DC_FOR_HTML ? "</p>\n" : "\n", stream);
}

static void finish(FILE *stream, dc_escaping target, table *t)
{
    char rest[80] = "";
    DC_APPEND_TO(rest, "%zu more labels take less time each; --json lists all.", t->left_out);
    if (t->left_out)
        print_warning(stream, target, rest);
    if (t->caution)
        print_warning(stream, target, t->caution);
    for (size_t i = 0; i < json_array_size(t->warnings); i++)
        print_warning(stream, target, json_string_value(json_array_get(t->warnings, i)));
    for (size_t i = 0; i < t->count; i++)
        free(t->rows[i].label);
}

static void print_ranks(FILE *stream, const table *t, const char *least, const char *most,
                        const char *slowest)
{
    if (t->compares_ranks)
        fprintf(stream, "%10s %10s  %-10s ", least, most, slowest);
}

void dc_profile_print(const json_t *report, FILE *stream)
{
    table t;
    if (!fill_table(report, TEXT_ROWS, TEXT_LABEL, &t))
        return;
    fprintf(stream, "profile: %s\n", t.title);
    if (t.count > 0) {
        fprintf(stream, "  %*s %6s %10s %10s  %-24s ", TEXT_BAR, "", "share", "calls", "total",
                "95% interval");
        print_ranks(stream, &t, "least", "most", "slowest");
        fputs("label\n", stream);
    }
    for (const row *r = t.rows; r < t.rows + t.count; r++) {
        fprintf(stream, "  %-*.*s %5.1f%% %10lld %10s  %-24s ", TEXT_BAR,
                (int)(r->of_longest * TEXT_BAR + 0.5), "##########", 100 * r->share, r->calls,
                r->total.text, r->interval.text);
        print_ranks(stream, &t, r->least.text, r->most.text, r->slowest);
        dc_escape_print(stream, DC_FOR_TERMINAL, r->label);
        fputc('\n', stream);
    }
    finish(stream, DC_FOR_TERMINAL, &t);
    fputc('\n', stream);
}

void dc_profile_print_html(const json_t *report, FILE *page)
{
    table t;
    if (!fill_table(report, PAGE_ROWS, PAGE_LABEL, &t))
        return;
    fputs("<style>#profile { overflow-x: auto; } #profile td + td { white-space: nowrap; }\n"
          "#profile .share { height: 10px; min-width: 1px; margin-top: 5px; border-radius: 2px; "
          "background: var(--clean); }</style>\n"
          "<h2>Profile</h2><article id=profile><p class=quiet>",
          page);
    dc_escape_print(page, DC_FOR_HTML, t.title);
    fprintf(page,
            "</p><table>\n<tr><th>Label<th style='width:20%%'><th>Share<th>Calls<th>Total"
            "<th>95%% interval%s\n",
            t.compares_ranks ? "<th>Least<th>Most<th>Slowest" : "");
    for (const row *r = t.rows; r < t.rows + t.count; r++) {
        fputs("<tr><td title=\"", page);
        dc_escape_print(page, DC_FOR_HTML, r->whole_label);
        fputs("\">", page);
        dc_escape_print(page, DC_FOR_HTML, r->label);
        fprintf(page,
                "<td><div class=share style='width:%.1f%%'></div><td>%.1f%%<td>%lld<td>%s<td>%s",
                100 * r->of_longest, 100 * r->share, r->calls, r->total.text, r->interval.text);
        if (t.compares_ranks)
            fprintf(page, "<td>%s<td>%s<td>%s", r->least.text, r->most.text, r->slowest);
        fputc('\n', page);
    }
    fputs("</table>\n", page);
    finish(page, DC_FOR_HTML, &t);
    fputs("</article>\n", page);
}
