/* The page's findings, each with links to its processes. */
#include <inttypes.h>

#include "src/command/report/page.h"
#include "src/command/stack/frame.h"
#include "src/command/verdict/digest.h"

#define OPEN_PER_RULE 3
#define SHOWN_PER_RULE 200
#define PROCESSES_LINKED 8

typedef struct {
    const char *key, *title;
    bool is_set_aside;
} finding_list;

typedef struct {
    dc_page *page;
    const finding_list *list;
    dc_table entries;       /* from a finding of the document to its dc_merged_finding */
    uint32_t *last_problem; /* for each process, the last that it was counted in */
} writer;

static void put_new(const dc_page *page, const char *before, json_t *text, const char *after)
{
    dc_page_put(page, before, json_string_value(text), after);
    json_decref(text);
}

/* A defect of Kokkos shows in every healthy process, so it colours none. */
static void mark_process(dc_page_process *process, const json_t *problem, uint32_t number)
{
    const char *severity = dc_text_at(problem, "severity");
    process->has_error |= !strcmp(severity, "error");
    process->has_warning |= !strcmp(severity, "warning") && !dc_digest_is_kokkos_defect(problem);
    if (process->problem_count < DC_PAGE_LINKS_MAX)
        process->problems[process->problem_count++] = number;
}

/* Returns how many processes have the problem, and the first few of them. */
static size_t mark_processes(writer *w, const json_t *problem, uint32_t number,
                             int64_t first[PROCESSES_LINKED])
{
    size_t i, count = 0;
    const json_t *finding;
    json_array_foreach (json_object_get(problem, "findings"), i, finding) {
        const dc_merged_finding *entry =
            dc_table_at(&w->entries, &finding, sizeof(json_t *))->value;
        if (!entry)
            continue;
        DC_EACH (index, entry->processes) {
            if (w->last_problem[*index] == number || !w->page->report->job.processes[*index].node)
                continue;
            w->last_problem[*index] = number;
            if (!w->list->is_set_aside)
                mark_process(&w->page->processes[*index], problem, number);
            if (count < PROCESSES_LINKED)
                first[count] = *index;
            count++;
        }
    }
    return count;
}

static void put_process_links(const dc_page *page, const int64_t *first, size_t count)
{
    for (size_t i = 0; i < count && i < PROCESSES_LINKED; i++)
        fprintf(page->file, "%s<a href=#process-%" PRId64 ">%s</a>", i ? ", " : "<p class=who>",
                first[i], dc_page_process_name(&page->report->job.processes[first[i]]).text);
    if (count > PROCESSES_LINKED)
        fprintf(page->file, " and %s more", dc_grouped((int64_t)(count - PROCESSES_LINKED)).text);
    fputs(count ? "</p>" : "", page->file);
}

static void put_stack(const dc_page *page, const json_t *stack)
{
    if (!json_array_size(stack))
        return;
    fprintf(page->file, "<details><summary>Stack, %s</summary><ol class=stack>",
            dc_counted((int64_t)json_array_size(stack), "frame").text);
    size_t i;
    const json_t *frame;
    json_array_foreach (stack, i, frame)
        put_new(page, dc_stack_is_users(frame) ? "<li class=own><code>" : "<li><code>",
                dc_stack_spell(frame), "</code>");
    fputs("</ol></details>", page->file);
}

static void put_problem(writer *w, const json_t *problem, bool is_shown)
{
    dc_page *page = w->page;
    int64_t linked[PROCESSES_LINKED];
    uint32_t number = ++page->problem_count;
    size_t processes = mark_processes(w, problem, number, linked);
    if (!is_shown)
        return;
    const char *severity = dc_text_at(problem, "severity");
    fprintf(page->file,
            "<div id=finding-%" PRIu32
            " class='finding %s' data-rule=%s data-severity=%s><p><b>%s</b> ",
            number, w->list->is_set_aside ? "aside" : severity, dc_text_at(problem, "rule"),
            severity, w->list->is_set_aside ? w->list->key : severity);
    dc_page_put(page, "", dc_text_at(problem, "message"), "");
    if (dc_number_at(problem, "count") > 1)
        fprintf(page->file, " <span class=quiet>&times;&nbsp;%s</span>",
                dc_grouped(dc_number_at(problem, "count")).text);
    fputs("</p>", page->file);
    if (json_is_object(json_object_get(problem, "site")))
        put_new(page, "<pre class=site>in ", dc_stack_spell(json_object_get(problem, "site")),
                "</pre>");
    json_t *origins = dc_digest_origins(problem);
    dc_page_put_each(page, "<p class=detail>", origins, "</p>");
    json_decref(origins);
    dc_page_put_each(page, "<p class=detail>", json_object_get(problem, "details"), "</p>");
    put_process_links(page, linked, processes);
    put_stack(page, json_object_get(problem, "stack"));
    fputs("</div>\n", page->file);
}

/* Backquotes enclose a command. */
static void put_remedy(const dc_page *page, const char *remedy)
{
    char *copy = dc_memory_or_stop(strdup(remedy)), *rest = copy;
    fputs("<p class=remedy><b>What to do.</b> ", page->file);
    for (bool is_command = false; rest; is_command = !is_command)
        dc_page_put(page, is_command ? "<code>" : "", strsep(&rest, "`"),
                    is_command ? "</code>" : "");
    fputs("</p>", page->file);
    free(copy);
}

static bool share(const json_t *a, const json_t *b, const char *key)
{
    return json_equal(json_object_get(a, key), json_object_get(b, key));
}

/* The problems from `start` on that have one rule and one remedy. Returns where they end. */
static size_t put_card(writer *w, const json_t *problems, size_t start)
{
    const json_t *first = json_array_get(problems, start), *problem;
    fprintf(w->page->file, "<article><h3>%s</h3>\n", dc_text_at(first, "rule"));
    size_t count = 0;
    while (share(first, problem = json_array_get(problems, start + count), "rule") &&
           share(first, problem, "remedy")) {
        if (count == OPEN_PER_RULE)
            fputs("<details><summary>More of these</summary>\n", w->page->file);
        put_problem(w, problem, count++ < SHOWN_PER_RULE);
    }
    dc_page_put_rest(w->page, count, SHOWN_PER_RULE);
    fputs(count > OPEN_PER_RULE ? "</details>\n" : "", w->page->file);
    if (!w->list->is_set_aside)
        put_remedy(w->page, dc_text_at(first, "remedy"));
    fputs("</article>\n", w->page->file);
    return start + count;
}

static void put_list(writer *w, const finding_list *list)
{
    w->list = list;
    json_t *problems = dc_digest(json_object_get(w->page->report->verdict.document, list->key));
    if (json_array_size(problems))
        fprintf(w->page->file, "<h2>%s</h2>\n", list->title);
    for (size_t start = 0; start < json_array_size(problems);)
        start = put_card(w, problems, start);
    json_decref(problems);
}

static void put_unused(const dc_page *page, const json_t *unused)
{
    if (!json_array_size(unused))
        return;
    fputs("<h2>Unused suppressions</h2><article>\n", page->file);
    for (size_t i = 0; i < json_array_size(unused) && i < SHOWN_PER_RULE; i++)
        put_new(page, "<pre>", dc_digest_unused(json_array_get(unused, i)), "</pre>\n");
    dc_page_put_rest(page, json_array_size(unused), SHOWN_PER_RULE);
    fputs("</article>\n", page->file);
}

/* Neighbours with one reason share it. */
static void put_unchecked(const dc_page *page, const json_t *unchecked)
{
    if (!json_array_size(unchecked))
        return;
    fputs("<h2>Unchecked</h2><article><dl>\n", page->file);
    size_t i;
    const json_t *entry;
    const char *before = "<dt>";
    json_array_foreach (unchecked, i, entry) {
        dc_page_put(page, before, dc_text_at(entry, "rule"), "");
        bool is_shared = share(entry, json_array_get(unchecked, i + 1), "reason");
        before = is_shared ? ", " : "<dt>";
        if (!is_shared)
            dc_page_put(page, "<dd>", dc_text_at(entry, "reason"), "\n");
    }
    fputs("</dl></article>\n", page->file);
}

void dc_page_put_findings(dc_page *page)
{
    static const finding_list lists[] = {{"findings", "Findings", false},
                                         {"advice", "Advice", false},
                                         {"allowed", "Allowed", true},
                                         {"suppressed", "Suppressed", true}};
    const dc_report *report = page->report;
    writer w = {page, .last_problem = dc_memory_or_stop(
                          calloc(report->job.process_count + 1, sizeof(uint32_t)))};
    size_t i;
    const json_t *finding;
    json_array_foreach (report->worded, i, finding)
        dc_table_at(&w.entries, &finding, sizeof(json_t *))->value =
            report->stored.findings.entries.items[i];
    for (i = 0; i < DC_COUNT(lists); i++)
        put_list(&w, &lists[i]);
    put_unused(page, json_object_get(report->verdict.document, "unused_suppressions"));
    put_unchecked(page, json_object_get(report->verdict.document, "unchecked"));
    dc_table_free(&w.entries);
    free(w.last_problem);
}
