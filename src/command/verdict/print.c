/* A verdict as text. It reads the JSON document, so the two cannot disagree. */
#include <string.h>

#include "src/base/text/escape.h"
#include "src/command/verdict/verdict.h"

/* One defect of Kokkos can touch hundreds of labels; the JSON has them all. */
#define SHOWN_PER_RULE 10

static const char *text_or_empty(const json_t *object, const char *key)
{
    const char *text = dc_text_at(object, key);
    return text ? text : "";
}

static void print_line(FILE *stream, const char *indent, const char *text)
{
    fputs(indent, stream);
    dc_escape_print(stream, DC_FOR_TERMINAL, text ? text : "");
    fputc('\n', stream);
}

static void print_finding(FILE *stream, const json_t *finding)
{
    const char *severity = text_or_empty(finding, "severity");
    fprintf(stream,
            "%s%s[%s]%s: ", dc_styled(stream, strcmp(severity, "error") ? DC_YELLOW : DC_RED),
            severity, text_or_empty(finding, "rule"), dc_styled(stream, DC_PLAIN));
    dc_escape_print(stream, DC_FOR_TERMINAL, text_or_empty(finding, "message"));
    json_int_t count = json_integer_value(json_object_get(finding, "count"));
    if (count > 1)
        fprintf(stream, ", %" JSON_INTEGER_FORMAT " times", count);
    fputc('\n', stream);
}

static void print_details(FILE *stream, const json_t *details)
{
    size_t i;
    const json_t *line;
    json_array_foreach (details, i, line)
        print_line(stream, "  ", json_string_value(line));
}

static void print_findings_of(FILE *stream, const json_t *findings, const char *rule)
{
    size_t i, count = 0;
    const json_t *finding;
    /* These two are held back, so that neighbours with the same share them. */
    const json_t *details = NULL;
    const char *remedy = NULL;
    json_array_foreach (findings, i, finding) {
        if (strcmp(text_or_empty(finding, "rule"), rule) || ++count > SHOWN_PER_RULE)
            continue;
        bool new_remedy = remedy && strcmp(remedy, text_or_empty(finding, "remedy"));
        if (new_remedy || !json_equal(details, json_object_get(finding, "details")))
            print_details(stream, details);
        if (new_remedy)
            print_line(stream, "  ", remedy);
        details = json_object_get(finding, "details");
        remedy = text_or_empty(finding, "remedy");
        print_finding(stream, finding);
    }
    print_details(stream, details);
    if (count > SHOWN_PER_RULE)
        fprintf(stream, "  ... and %zu more of %s; --json lists all\n", count - SHOWN_PER_RULE,
                rule);
    if (remedy) {
        print_line(stream, "  ", remedy);
        fputc('\n', stream);
    }
}

/* Neighbours with one reason share a line. */
static void print_unchecked(FILE *stream, const json_t *unchecked)
{
    size_t i;
    const json_t *entry;
    const char *before = "unchecked: ";
    json_array_foreach (unchecked, i, entry) {
        fprintf(stream, "%s%s", before, text_or_empty(entry, "rule"));
        const char *reason = text_or_empty(entry, "reason");
        bool shared = !strcmp(reason, text_or_empty(json_array_get(unchecked, i + 1), "reason"));
        before = shared ? ", " : "unchecked: ";
        if (!shared)
            print_line(stream, "\n  ", reason);
    }
}

void dc_verdict_print(const dc_verdict *verdict, FILE *stream)
{
    const json_t *document = verdict->document;
    for (dc_rule rule = 0; rule < DC_RULE_LIMIT; rule++)
        print_findings_of(stream, json_object_get(document, "findings"), dc_rules[rule].id);
    print_unchecked(stream, json_object_get(document, "unchecked"));

    const char *word = text_or_empty(document, "verdict");
    dc_style style = verdict->errors ? DC_RED : strcmp(word, "clean") ? DC_YELLOW : DC_GREEN;
    fprintf(stream, "verdict: %s%s%s (%zu error%s, %zu warning%s", dc_styled(stream, style), word,
            dc_styled(stream, DC_PLAIN), verdict->errors, verdict->errors == 1 ? "" : "s",
            verdict->warnings, verdict->warnings == 1 ? "" : "s");
    size_t allowed = json_array_size(json_object_get(document, "allowed"));
    if (allowed > 0)
        fprintf(stream, ", %zu allowed", allowed);
    fputs(")\n", stream);
}
