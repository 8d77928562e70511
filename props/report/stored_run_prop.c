/* Any bytes, as the files of a run directory with a form feed between them. */
#include "src/command/report/file.h"
#include "src/command/report/report.h"
#include "src/conform/cases/case.h"

static dc_report judge(const char *bytes, size_t size)
{
    dc_stored_job job = dc_stored_new();
    dc_stored_add_run(&job, "");
    for (size_t start = 0; start <= size;) {
        const char *feed = memchr(bytes + start, '\f', size - start);
        size_t length = feed ? (size_t)(feed - bytes) - start : size - start;
        char *file = calloc(length + 1, 1); /* apart, so that reading past it is caught */
        memcpy(file, bytes + start, length);
        job.files++;
        dc_stored_file_read(&job, NULL, "file.jsonl", file, length);
        free(file);
        start += length + 1;
    }
    return dc_report_judge(job, &(dc_leniency){0}, &(dc_suppressions){0}, false);
}

static char *written(const dc_report *report, void (*write)(const dc_report *, FILE *))
{
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    write(report, stream);
    fclose(stream);
    return text;
}

static bool has_no_controls(const char *text)
{
    while (*text == '\n' || ((unsigned char)*text >= ' ' && *text != 0x7F))
        text++;
    return !*text;
}

static size_t count_of(const char *text, const char *piece)
{
    size_t count = 0;
    for (; (text = strstr(text, piece)); text++)
        count++;
    return count;
}

static void check_outputs(dc_case *c, const dc_report *report, const char *text,
                          const json_t *document, const char *page)
{
    DC_CHECK(c, has_no_controls(text));
    DC_CHECK(c, json_is_array(json_object_get(document, "nodes")));
    size_t nodes = json_array_size(json_object_get(document, "nodes")), scripts = nodes ? 2 : 1;
    DC_CHECK(c, count_of(page, "<script") == scripts && count_of(page, "</script") == scripts);
    DC_CHECK(c, count_of(page, "<a class") == nodes);
    bool is_incomplete = json_is_true(json_object_get(document, "incomplete"));
    bool is_clean = !strcmp(dc_text_at(document, "verdict"), "clean");
    DC_CHECK(c, !is_incomplete || (!is_clean && report->status != DC_EXIT_CLEAN));
    DC_CHECK(c, !is_incomplete || (strstr(text, "incomplete") && strstr(page, "Incomplete")));
}

DC_PROPERTY(report_stored_run, 300)
{
    size_t size;
    const char *bytes = dc_draw_rest(c, "files", &size);
    dc_report report = judge(bytes, size);
    char *text = written(&report, dc_report_print), *json = written(&report, dc_report_write_json);
    char *page = written(&report, dc_report_write_html);
    json_t *document = json_loads(json, 0, NULL);
    dc_cover(c, "a process is read", report.job.process_count > 0);
    check_outputs(c, &report, text, document, page);
    json_decref(document);
    free(text);
    free(json);
    free(page);
    dc_report_free(&report);

    /* A disk that fills up in the middle of the last line. */
    while (size && strchr(" \t\r\n", bytes[size - 1]))
        size--;
    if (!size || bytes[size - 1] != '}')
        return;
    report = judge(bytes, size - 1);
    dc_exit status = report.status;
    dc_report_free(&report);
    DC_CHECK(c, status != DC_EXIT_CLEAN);
}
