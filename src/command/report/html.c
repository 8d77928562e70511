/* The report as one page, which needs nothing from outside itself. */
#include <inttypes.h>

#include "src/base/text/escape.h"
#include "src/command/profile/profile.h"
#include "src/command/report/page.h"
#include "src/command/verdict/digest.h"

#define LOSSES_SHOWN 200
#define PROGRAMS_SHOWN 3

extern const unsigned char dc_page_css[], dc_page_js[];

void dc_page_put(const dc_page *page, const char *before, const char *text, const char *after)
{
    fputs(before, page->file);
    dc_escape_print(page->file, DC_FOR_HTML, text ? text : "");
    fputs(after, page->file);
}

void dc_page_put_each(const dc_page *page, const char *before, const json_t *texts,
                      const char *after)
{
    size_t i;
    const json_t *text;
    json_array_foreach (texts, i, text)
        dc_page_put(page, before, json_string_value(text), after);
}

void dc_page_put_rest(const dc_page *page, size_t count, size_t shown)
{
    if (count > shown)
        fprintf(page->file, "<p class=quiet>And %zu more; --json lists all.</p>\n", count - shown);
}

dc_phrase dc_page_process_name(const dc_job_process *process)
{
    dc_phrase name = {""};
    bool has_rank = process->rank != DC_NONE;
    dc_phrase_add(&name, "%s %" PRId64, has_rank ? "rank" : "pid",
                  has_rank ? process->rank : process->pid);
    return name;
}

/* The opening sentence is about placement, and has figures that a rule's own sentence lacks. */
static const char *describe(const json_t *problem, const char *opening)
{
    dc_rule rule;
    if (dc_rule_find(dc_text_at(problem, "rule"), &rule) != DC_OK)
        return "";
    if (rule == DC_RULE_GPU_SHARED && opening)
        return opening;
    return rule == DC_RULE_DEFAULT_INSTANCE
               ? "Work is done on the default instance, which is forbidden."
               : dc_rules[rule].fires_when;
}

/* The gravest thing that is wrong. */
static const char *headline_of(const dc_report *report, const json_t *problems)
{
    const json_t *document = report->verdict.document;
    const char *opening = dc_text_at(document, "headline");
    if (report->verdict.errors)
        return describe(json_array_get(problems, 0), opening);
    if (report->verdict.has_program_failed)
        return "The command failed.";
    if (!report->job.process_count)
        return "Nothing was checked.";
    if (json_array_size(report->stored.losses))
        return "Part of the job left no record.";
    if (report->status == DC_EXIT_UNCHECKED)
        return "Not all that was asked for could be checked.";
    if (json_array_size(problems))
        return describe(json_array_get(problems, 0), opening);
    return opening ? opening : "Nothing wrong was found.";
}

/* The programs that used Kokkos or a GPU, since the command is often only their launcher. */
static dc_phrase application_of(const dc_report *report)
{
    dc_phrase names = {""};
    dc_table seen = {0};
    DC_EACH (details, report->stored.details) {
        if (!details->program)
            continue;
        const char *name = basename(details->program);
        if (dc_table_add(&seen, name, strlen(name)) && seen.count <= PROGRAMS_SHOWN)
            dc_phrase_add(&names, "%s%.100s", seen.count > 1 ? ", " : "", name);
    }
    if (seen.count > PROGRAMS_SHOWN)
        dc_phrase_add(&names, " and %zu more", seen.count - PROGRAMS_SHOWN);
    if (!seen.count && report->run->program)
        dc_phrase_add(&names, "%s", report->run->program);
    dc_table_free(&seen);
    return names;
}

static void put_counts(const dc_page *page, const json_t *problems)
{
    const dc_report *report = page->report;
    const char *word = dc_text_at(report->verdict.document, "verdict");
    const char *tone = report->verdict.errors || report->verdict.has_program_failed ? "error"
                       : strcmp(word, "clean")                                      ? "warning"
                                                                                    : "clean";
    json_t *counts = dc_digest_counts(report->verdict.document, problems);
    fprintf(page->file, "<p class=counts><span class='badge %s'>%s</span> %s</p>\n", tone, word,
            json_string_value(counts));
    json_decref(counts);
}

static void put_notes(const dc_page *page)
{
    const dc_report *report = page->report;
    dc_page_put_each(page, "<p class=note>", json_object_get(report->verdict.document, "notes"),
                     "</p>\n");
    if (report->verdict.has_program_failed)
        fprintf(page->file,
                "<p class=note><b>The command failed</b> with status %" PRId64 ".</p>\n",
                report->run->facts.status);
    const json_t *losses = report->stored.losses;
    for (size_t i = 0; i < json_array_size(losses) && i < LOSSES_SHOWN; i++) {
        const char *file = dc_text_at(json_array_get(losses, i), "file");
        dc_page_put(page, "<p class=note><b>Incomplete.</b> ", file, file ? ": " : "");
        dc_page_put(page, "", dc_text_at(json_array_get(losses, i), "message"), "</p>\n");
    }
    dc_page_put_rest(page, json_array_size(losses), LOSSES_SHOWN);
}

static void put_top(const dc_page *page)
{
    const dc_report *report = page->report;
    json_t *problems = dc_digest(json_object_get(report->verdict.document, "findings"));
    const char *headline = headline_of(report, problems);
    dc_phrase application = application_of(report);
    dc_page_put(page, "<title>devcheck: ", application.text, *application.text ? ": " : "");
    dc_page_put(page, "", headline, "</title>\n");
    fprintf(page->file, "<style>\n%s</style></head><body>\n", dc_page_css);

    dc_page_put(page, "<header><p class=brand>devcheck <span>", application.text, "</span>");
    if (report->run->scheduler_job)
        dc_page_put(page, " <span>job ", report->run->scheduler_job, "</span>");
    if (report->run->name)
        dc_page_put(page, " <span>run ", report->run->name, "</span>");
    dc_page_put(page, "</p>\n<h1>", headline, "</h1>\n");
    put_counts(page, problems);
    dc_page_put_each(page, "<p>", json_object_get(report->verdict.document, "summary"), "</p>\n");
    put_notes(page);
    fputs("</header>\n", page->file);
    json_decref(problems);
}

void dc_report_write_html(const dc_report *report, FILE *page)
{
    dc_page whole = {page, report,
                     .processes = dc_memory_or_stop(
                         calloc(report->job.process_count + 1, sizeof(dc_page_process)))};
    fputs("<!DOCTYPE html>\n<html lang=en><head><meta charset=utf-8>\n"
          "<meta name=viewport content='width=device-width, initial-scale=1'>\n"
          "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; "
          "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n",
          page);
    put_top(&whole);
    fputs("<main><section>\n", page);
    dc_page_put_findings(&whole);
    fputs("</section><section>\n", page);
    if (report->job.node_count)
        dc_page_put_nodes(&whole);
    dc_profile_print_html(report->verdict.document, page);
    fprintf(page, "</section></main>\n<script>\n%s</script></body></html>\n", dc_page_js);
    free(whole.processes);
}
