/* The report as one page. page.js draws the node that is chosen on the map. */
#include <inttypes.h>

#include "src/base/text/escape.h"
#include "src/command/job/names.h"
#include "src/command/report/report.h"

#define TILES_MAX 96 /* more nodes than this are drawn as a dot each */
#define LAYOUTS_SHOWN 12
#define OPEN_PER_RULE 3
#define SHOWN_PER_RULE 200
#define PROBLEMS_SHOWN 200

extern const unsigned char dc_page_css[], dc_page_js[];

/* All text from a run passes through here. */
static void put(FILE *page, const char *before, const char *text, const char *after)
{
    fputs(before, page);
    dc_escape_print(page, DC_FOR_HTML, text ? text : "");
    fputs(after, page);
}

static void put_lines(FILE *page, const char *before, const json_t *lines, const char *after)
{
    size_t i;
    const json_t *line;
    json_array_foreach (lines, i, line)
        put(page, before, json_string_value(line), after);
}

static void put_rest(FILE *page, size_t count, size_t shown)
{
    if (count > shown)
        fprintf(page, "<p class=quiet>And %zu more; --json lists all.</p>\n", count - shown);
}

static void put_problems(FILE *page, const json_t *problems)
{
    for (size_t i = 0; i < json_array_size(problems) && i < PROBLEMS_SHOWN; i++) {
        const json_t *problem = json_array_get(problems, i);
        const char *file = dc_text_at(problem, "file");
        put(page, "<p class=note><b>Incomplete.</b> ", file, file ? ": " : "");
        put(page, "", dc_text_at(problem, "message"), "</p>\n");
    }
    put_rest(page, json_array_size(problems), PROBLEMS_SHOWN);
}

static void put_header(FILE *page, const dc_report *report)
{
    const dc_verdict *verdict = &report->verdict;
    const char *word = dc_text_at(verdict->document, "verdict");
    const char *tone = verdict->errors || report->run->facts.status > 0 ? "error"
                       : strcmp(word, "clean")                          ? "warning"
                                                                        : "clean";
    put(page, "<header><p class=brand>devcheck <span>", report->run->program, " ");
    put(page, "", report->run->name, "</span></p>\n");
    fprintf(page, "<h1><span class='badge %s'>%s</span> %s, %s</h1>\n", tone, word,
            dc_counted((int64_t)verdict->errors, "error").text,
            dc_counted((int64_t)verdict->warnings, "warning").text);
    put_lines(page, "<p>", json_object_get(verdict->document, "summary"), "</p>\n");
    put_lines(page, "<p class=note>", json_object_get(verdict->document, "notes"), "</p>\n");
    if (report->run->facts.status > 0)
        fprintf(page, "<p class=note><b>The command failed</b> with status %" PRId64 ".</p>\n",
                report->run->facts.status);
    put_problems(page, report->stored.problems);
    fputs("</header>\n", page);
}

static void put_rule(FILE *page, const json_t *findings, const char *rule)
{
    size_t i, count = 0;
    const json_t *finding;
    const char *remedy = "";
    json_array_foreach (findings, i, finding) {
        if (strcmp(dc_text_at(finding, "rule"), rule) || ++count > SHOWN_PER_RULE)
            continue;
        if (count == 1)
            fprintf(page, "<article><h3>%s</h3>\n", rule);
        if (count == OPEN_PER_RULE + 1)
            fputs("<details><summary>More of these</summary>\n", page);
        if (strcmp(remedy, dc_text_at(finding, "remedy")))
            put(page, "<p class=quiet>", remedy = dc_text_at(finding, "remedy"), "</p>\n");
        const char *severity = dc_text_at(finding, "severity");
        fprintf(page, "<div class='finding %s'><p><b>%s</b> ", severity, severity);
        put(page, "", dc_text_at(finding, "message"), "");
        if (dc_number_at(finding, "count") > 1)
            fprintf(page, " <span class=quiet>&times;&nbsp;%s</span>",
                    dc_grouped(dc_number_at(finding, "count")).text);
        fputs("</p>", page);
        put_lines(page, "<pre>", json_object_get(finding, "details"), "</pre>");
        fputs("</div>\n", page);
    }
    put_rest(page, count, SHOWN_PER_RULE);
    fputs(count > OPEN_PER_RULE ? "</details></article>\n" : count ? "</article>\n" : "", page);
}

static void put_findings(FILE *page, const char *title, const json_t *findings)
{
    if (json_array_size(findings))
        fprintf(page, "<h2>%s</h2>\n", title);
    for (int severity = DC_ERROR; severity >= DC_WARNING; severity--)
        for (dc_rule rule = 0; rule < DC_RULE_LIMIT; rule++)
            if ((int)dc_rules[rule].severity == severity)
                put_rule(page, findings, dc_rules[rule].id);
}

static void put_unchecked(FILE *page, const json_t *unchecked)
{
    if (!json_array_size(unchecked))
        return;
    fputs("<h2>Unchecked</h2><article><table>\n", page);
    size_t i;
    const json_t *entry;
    json_array_foreach (unchecked, i, entry) {
        put(page, "<tr><th>", dc_text_at(entry, "rule"), "");
        put(page, "<td>", dc_text_at(entry, "reason"), "\n");
    }
    fputs("</table></article>\n", page);
}

static const char *gravest(unsigned marks)
{
    return marks ? dc_mark_names[__builtin_ctz(marks)] : "fine";
}

/* Lines of tab-separated fields, which page.js names. Escaped text holds neither separator. */
static void put_node_data(FILE *page, const dc_stored_job *job, const dc_job_node *node)
{
    put(page, "", node->host, "\t");
    fputs(dc_node_summary(node).text, page);
    DC_EACH_OF (on_node, node->gpus, node->gpu_count) {
        put(page, "\nG\t", on_node->gpu->uuid, "\t");
        put(page, "", on_node->gpu->pci, "\t");
        put(page, "", on_node->gpu->name, "\t");
        fprintf(page, "%u", on_node->marks);
    }
    DC_EACH_OF (member, node->processes, node->process_count) {
        const dc_job_process *process = *member;
        fprintf(page, "\nP\t%" PRId64 "\t%" PRId64 "\t%u", process->rank, process->pid,
                process->marks);
        put(page, "\t", process->cpu_list, "");
        DC_EACH_OF (device, process->devices, process->device_count)
            if ((device->is_used || device->marks) && device->node_gpu != DC_NONE)
                fprintf(page, "\nU\t%d\t%u", device->node_gpu, device->marks);
        const dc_stored_process *details = dc_stored_details(job, process);
        DC_EACH_OF (each, details->instances, details->instance_count)
            fprintf(page,
                    "\nI\t%s\t%" PRId64 "\t%" PRId64 "\t%" PRId64 "\t%" PRId64 "\t%" PRId64
                    "\t%" PRId64,
                    dc_devid_type_name((uint32_t)each->type), each->instance, each->device,
                    each->ordinal, each->stream, each->kernels, each->fences);
    }
}

static void put_gpu_cells(FILE *page, const dc_job_node *node)
{
    fputs("<span class=cells>", page);
    DC_EACH_OF (on_node, node->gpus, node->gpu_count)
        fprintf(page, "<i class=%s></i>", gravest(on_node->marks));
    for (size_t i = 0; i < node->hidden_gpus; i++)
        fputs("<i class=idle></i>", page);
    fputs("</span>", page);
}

static void put_layouts(FILE *page, const dc_job *job)
{
    fputs("<div id=layouts>\n", page);
    for (size_t i = 0; i < job->layout_count && i < LAYOUTS_SHOWN; i++) {
        const dc_job_node *first = job->layouts[i].first;
        unsigned marks = first->marks & ~(unsigned)DC_MARK_IDLE; /* the summary counts those */
        fprintf(page, "<button data-first=%td><b>%s</b>", first - job->nodes,
                dc_counted((int64_t)job->layouts[i].count, "node").text);
        put_gpu_cells(page, first);
        fprintf(page, "<span>%s%s%s</span></button>\n", dc_node_summary(first).text,
                marks ? "; " : "", dc_marks_spelt(marks).text);
    }
    fputs("</div>\n", page);
    put_rest(page, job->layout_count, LAYOUTS_SHOWN);
}

static void put_map(FILE *page, const dc_report *report)
{
    const dc_job *job = &report->job;
    bool has_tiles = job->node_count <= TILES_MAX;
    fputs("<h2>Nodes</h2><article><div class=bar><p id=legend><span><i class=fine></i>fine</span>",
          page);
    for (size_t i = 0; i < DC_MARK_COUNT; i++)
        fprintf(page, "<span><i class=%s></i>%s</span>", dc_mark_names[i], dc_mark_names[i]);
    fprintf(page,
            "</p><input id=find type=search placeholder='Find a host, rank or GPU' "
            "aria-label='Find a host, rank or GPU'></div>\n<div id=map class=%s tabindex=0>",
            has_tiles ? "tiles" : "dots");
    DC_EACH_OF (node, job->nodes, job->node_count) {
        fprintf(page, "<a class=%s data-node=\"", has_tiles ? "tile" : gravest(node->marks));
        put_node_data(page, &report->stored, node);
        fputs("\">", page);
        if (has_tiles) {
            put(page, "<span>", node->host, "</span>");
            put_gpu_cells(page, node);
        }
        fputs("</a>", page);
    }
    fputs("</div>\n", page);
    put_layouts(page, job);
    fputs("</article>\n<article id=node><noscript>A node's ranks and instances need JavaScript; "
          "--json lists them too.</noscript></article>\n",
          page);
}

void dc_report_write_html(const dc_report *report, FILE *page)
{
    const json_t *document = report->verdict.document;
    fprintf(page,
            "<!DOCTYPE html>\n<html lang=en><head><meta charset=utf-8>\n"
            "<meta name=viewport content='width=device-width, initial-scale=1'>\n"
            "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; "
            "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
            "<title>devcheck: %s</title>\n<style>\n%s</style></head><body>\n",
            dc_text_at(document, "verdict"), dc_page_css);
    put_header(page, report);
    fputs("<main><section>\n", page);
    put_findings(page, "Findings", json_object_get(document, "findings"));
    put_findings(page, "Allowed", json_object_get(document, "allowed"));
    put_unchecked(page, json_object_get(document, "unchecked"));
    fputs("</section><section>\n", page);
    if (report->job.node_count)
        put_map(page, report);
    fprintf(page, "</section></main>\n<script>\n%s</script></body></html>\n", dc_page_js);
}
