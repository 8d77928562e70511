#include "src/command/conform/junit.h"

#include <string.h>

#include "src/base/text/escape.h"

static void print_between(FILE *file, const char *before, const char *text, const char *after)
{
    fputs(before, file);
    dc_escape_print(file, DC_FOR_HTML, text);
    fputs(after, file);
}

/* The first entry for a rule in one of the document's lists, or NULL. */
static const json_t *entry_for(const dc_verdict *verdict, const char *list, dc_rule rule,
                               const char *severity)
{
    size_t i;
    const json_t *entry;
    json_array_foreach (json_object_get(verdict->document, list), i, entry)
        if (!strcmp(dc_text_at(entry, "rule"), dc_rules[rule].id) &&
            (!severity || !strcmp(dc_text_at(entry, "severity"), severity)))
            return entry;
    return NULL;
}

/* Why the rule fails the run, or NULL. */
static const char *failure_of(const dc_verdict *verdict, dc_rule rule)
{
    if (verdict->unchecked[rule] && verdict->leniency.required[rule])
        return dc_text_at(entry_for(verdict, "unchecked", rule, NULL), "reason");
    return dc_text_at(
        entry_for(verdict, "findings", rule, verdict->leniency.strict ? NULL : "error"), "message");
}

static const char *skip_of(const dc_verdict *verdict, dc_rule rule)
{
    if (failure_of(verdict, rule))
        return NULL;
    return entry_for(verdict, "allowed", rule, NULL)
               ? "Its findings are allowed."
               : dc_text_at(entry_for(verdict, "unchecked", rule, NULL), "reason");
}

static void print_findings(FILE *file, const dc_verdict *verdict, dc_rule rule)
{
    size_t i, j;
    const json_t *finding, *line;
    json_array_foreach (json_object_get(verdict->document, "findings"), i, finding) {
        if (strcmp(dc_text_at(finding, "rule"), dc_rules[rule].id))
            continue;
        print_between(file, "", dc_text_at(finding, "message"), "\n");
        json_array_foreach (json_object_get(finding, "details"), j, line)
            print_between(file, "  ", json_string_value(line), "\n");
        print_between(file, "  ", dc_text_at(finding, "remedy"), "\n");
    }
}

static void print_case(FILE *file, const dc_verdict *verdict, dc_rule rule)
{
    const char *failure = failure_of(verdict, rule), *skip = skip_of(verdict, rule);
    fprintf(file, "<testcase classname=\"devcheck.conform\" name=\"%s\">", dc_rules[rule].id);
    if (skip) {
        print_between(file, "<skipped message=\"", skip, "\"/>");
    } else if (failure) {
        print_between(file, "<failure message=\"", failure, "\">");
        print_findings(file, verdict, rule);
        fputs("</failure>", file);
    } else if (entry_for(verdict, "findings", rule, NULL)) {
        fputs("<system-out>", file);
        print_findings(file, verdict, rule);
        fputs("</system-out>", file);
    }
    fputs("</testcase>\n", file);
}

bool dc_junit_save(const dc_verdict *verdict, const char *path)
{
    FILE *file = path ? dc_output_open(path) : NULL;
    if (!file)
        return !path;
    int failures = 0, skips = 0;
    for (dc_rule rule = DC_FIRST_TOOL_RULE; rule < DC_RULE_COUNT; rule++) {
        failures += failure_of(verdict, rule) != NULL;
        skips += skip_of(verdict, rule) != NULL;
    }
    print_between(file,
                  "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites><testsuite name=\"",
                  dc_text_at(verdict->document, "tool"), "\"");
    fprintf(file, " tests=\"%d\" failures=\"%d\" errors=\"0\" skipped=\"%d\">\n",
            DC_RULE_COUNT - DC_FIRST_TOOL_RULE, failures, skips);
    for (dc_rule rule = DC_FIRST_TOOL_RULE; rule < DC_RULE_COUNT; rule++)
        print_case(file, verdict, rule);
    fputs("</testsuite></testsuites>\n", file);
    return dc_output_close(file, path);
}
