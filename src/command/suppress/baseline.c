/* --write-suppressions. The same findings give the same bytes, so that the file diffs well. */
#include <string.h>

#include "ref/rules.h"
#include "src/base/text/escape.h"
#include "src/base/text/output.h"
#include "src/base/text/terminal.h"
#include "src/command/suppress/suppress.h"

static const char header[] =
    "# Known findings, for `devcheck run --suppressions`. An entry covers what matches all of its\n"
    "# lines, at no more than `sites` places in the source. * and ? are wildcards.\n";

typedef struct {
    dc_suppress_finding finding;
    dc_suppress_baseline baseline;
} row;

typedef DC_LIST(row) row_list;

/* What is left out sorts last, so that the broader entry takes only what the narrower one left. */
static int compare_values(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) : !a - !b;
}

static int compare_rows(const void *first, const void *second)
{
    static const dc_suppress_key keys[] = {DC_SUPPRESS_FILE, DC_SUPPRESS_PROGRAM,
                                           DC_SUPPRESS_FUNCTION, DC_SUPPRESS_LABEL};
    const row *a = first, *b = second;
    int order = strcmp(a->finding.rule, b->finding.rule);
    for (size_t i = 0; i < DC_COUNT(keys) && !order; i++)
        order = compare_values(a->baseline.values[keys[i]], b->baseline.values[keys[i]]);
    return order ? order : b->baseline.limits_sites - a->baseline.limits_sites;
}

static void print_pattern(FILE *file, const char *text)
{
    size_t length = strlen(text);
    bool is_quoted =
        !length || strchr(" '#", text[0]) || text[length - 1] == ' ' || strstr(text, " #");
    fputs(is_quoted ? "\"" : "", file);
    for (const char *rest = text; *rest;) {
        const char *start = rest;
        char shown[DC_ESCAPE_MAX];
        dc_escape_next(DC_FOR_TERMINAL, &rest, shown);
        if (strchr("*?\\", *start) || (*start == '"' && (is_quoted || start == text)))
            fprintf(file, "\\%c", *start);
        else if (strncmp(shown, "\\u", 2))
            fputs(shown, file);
        else
            while (start < rest)
                fprintf(file, "\\x%02x", (unsigned char)*start++);
    }
    fputs(is_quoted ? "\"" : "", file);
}

static size_t count_sites(const row *rows, size_t count)
{
    size_t sites = 0;
    for (size_t i = 0; i < count; i++) {
        size_t first = 0;
        while (!dc_suppress_is_same_site(&rows[first].finding, &rows[i].finding))
            first++;
        sites += first == i;
    }
    return sites;
}

static void print_entry(FILE *file, const row *rows, size_t count)
{
    fprintf(file, "\n[%s]\n", rows->finding.rule);
    for (size_t key = 0; key < DC_COUNT(rows->baseline.values); key++) {
        if (rows->baseline.values[key]) {
            fprintf(file, "%s = ", dc_suppress_key_names[key]);
            print_pattern(file, rows->baseline.values[key]);
            fputc('\n', file);
        }
    }
    if (rows->baseline.limits_sites)
        fprintf(file, "sites = %zu\n", count_sites(rows, count));
}

static size_t print_entries(FILE *file, const row *rows, size_t count)
{
    size_t entries = 0;
    for (size_t start = 0, end = 0; start < count; start = end, entries++) {
        while (end < count && compare_rows(&rows[start], &rows[end]) == 0)
            end++;
        print_entry(file, rows + start, end - start);
    }
    return entries;
}

static bool needs_entry(const dc_merged_finding *entry, const dc_leniency *leniency,
                        bool keeps_old_entries)
{
    const dc_job_finding *finding = &entry->finding;
    if (entry->subject.suppressed_by)
        return !keeps_old_entries;
    return !leniency->allowed[finding->rule] &&
           dc_verdict_severity(leniency, finding->rule, finding->severity) != DC_ADVICE;
}

/* In order. The caller frees the items. */
static row_list list_rows(const dc_merged *findings, const dc_leniency *leniency,
                          bool keeps_old_entries)
{
    row_list rows = {0};
    size_t left_out = 0, without_lines = 0;
    DC_EACH (entry, findings->entries) {
        row added = {.finding = (*entry)->subject};
        if (!needs_entry(*entry, leniency, keeps_old_entries))
            continue;
        if (dc_suppress_baseline_of(&added.finding, &added.baseline) != DC_OK) {
            left_out++;
            continue;
        }
        without_lines += added.baseline.limits_sites && added.finding.site->line == DC_NONE;
        *DC_APPEND(rows) = added;
    }
    if (left_out)
        dc_say("the suppressions leave out the findings that were too many to keep apart, since an "
               "entry for them would cover their whole rule");
    if (without_lines)
        dc_say("some call sites have no line, so their entries may not survive a rebuild; build "
               "with -g");
    DC_SORT(rows, compare_rows);
    return rows;
}

bool dc_suppressions_write(const dc_suppressions *known, const dc_merged *findings,
                           const dc_leniency *leniency, const char *path)
{
    const dc_suppression_file *old = dc_suppressions_file_at(known, path);
    FILE *file = dc_output_open(path);
    if (!file)
        return false;
    const char *start = old && *old->text ? old->text : header;
    fprintf(file, "%s%s", start, start[strlen(start) - 1] == '\n' ? "" : "\n");
    row_list rows = list_rows(findings, leniency, old != NULL);
    size_t entries = print_entries(file, rows.items, rows.count);
    free(rows.items);
    bool is_quiet = file == stdout, saved = dc_output_close(file, path);
    if (saved && !is_quiet)
        dc_say("%s %zu suppression%s to %s", old ? "added" : "wrote", entries,
               entries == 1 ? "" : "s", dc_shown(path).text);
    return saved;
}
