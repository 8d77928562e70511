/* Any timings give an ordered estimate, and any label a summary that jansson reads back. */
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "src/conform/cases/case.h"
#include "src/inprocess/sampler/summary.h"

static char *printed(void (*print)(dc_buffer *, const dc_summary *), const dc_summary *summary)
{
    dc_buffer buffer = {0};
    print(&buffer, summary);
    char *text = strdup(buffer.text);
    dc_buffer_free(&buffer);
    return text;
}

static double draw_durations(dc_case *c, size_t cap, dc_tally *tally)
{
    double sum = 0;
    for (size_t groups = 0; dc_draw_more(c, "durations", groups, cap); groups++) {
        double duration = dc_draw(c, "nanoseconds", UINT32_MAX);
        for (uint32_t i = dc_draw(c, "repeats", 149) + 1; i > 0; i--) {
            dc_tally_add(tally, duration);
            sum += duration;
        }
    }
    return sum;
}

static void check_estimate(dc_case *c, const dc_summary_row *row, uint64_t random_samples)
{
    dc_estimate e = row->estimate;
    DC_CHECK(c, e.kind == (!row->samples                ? DC_ESTIMATE_NONE
                           : row->samples == row->calls ? DC_ESTIMATE_EXACT
                           : random_samples < 50        ? DC_ESTIMATE_TOO_FEW
                           : random_samples < 300       ? DC_ESTIMATE_ROUGH
                                                        : DC_ESTIMATE_INTERVAL));
    DC_CHECK(c, e.total >= row->measured_ns);
    DC_CHECK(c, e.kind != DC_ESTIMATE_EXACT || e.total == row->measured_ns);
    if (e.kind >= DC_ESTIMATE_ROUGH)
        DC_CHECK(c, row->measured_ns <= e.low && e.low <= e.total && e.total <= e.high);
}

static void check_json(dc_case *c, const json_t *root, const dc_summary_row *row)
{
    const json_t *entry = json_array_get(json_object_get(root, "labels"), 0);
    const char *label = json_string_value(json_object_get(entry, "label"));
    json_t *as_given = json_string(row->label); /* NULL unless it is UTF-8 */
    bool is_utf8 = as_given;
    json_decref(as_given);
    DC_CHECK(c, label && (!is_utf8 || !strcmp(label, row->label)));
    DC_CHECK(c, json_number_value(json_object_get(entry, "calls")) == (double)row->calls);
    DC_CHECK(c, json_number_value(json_object_get(entry, "measured_ns")) == row->measured_ns);
    DC_CHECK(c, json_is_null(json_object_get(entry, "low_ns")) ==
                    (row->estimate.kind < DC_ESTIMATE_ROUGH));
}

DC_PROPERTY(sampler_summary, 1000)
{
    dc_tally first = {0}, random = {0};
    dc_summary_row row = {.measured_ns = draw_durations(c, 1, &first)};
    row.measured_ns += draw_durations(c, 8, &random);
    row.samples = first.count + random.count;
    row.calls = row.samples + dc_draw(c, "untimed calls", 1000000000);
    row.estimate = dc_estimate_total(row.calls, &first, &random);
    row.label = dc_draw_rest(c, "label", NULL);
    dc_cover(c, "an interval", row.estimate.kind == DC_ESTIMATE_INTERVAL);
    check_estimate(c, &row, random.count);

    dc_summary summary = {
        .settings = &(dc_sample_settings){.percent = 1.5}, .rows = &row, .row_count = 1};
    char *json = printed(dc_summary_print_json, &summary);
    json_t *root = json_loads(json, JSON_DECODE_INT_AS_REAL, NULL);
    check_json(c, root, &row);
    json_decref(root);
    free(json);

    char *text = printed(dc_summary_print_text, &summary);
    size_t controls = 0;
    for (const char *at = text; *at; at++)
        controls += (unsigned char)*at < ' ';
    free(text);
    DC_CHECK(c, controls == 3); /* the ends of the title, the heading and the row */
}
