/* A verdict as text. It reads the JSON document, so the two cannot disagree. */
#include <string.h>

#include "src/base/text/escape.h"
#include "src/command/verdict/digest.h"
#include "src/command/verdict/verdict.h"

#define SHOWN_PER_RULE 10
#define UNUSED_SHOWN 20

static void print_line(FILE *stream, const char *indent, const char *text)
{
    fputs(indent, stream);
    dc_escape_print(stream, DC_FOR_TERMINAL, text ? text : "");
    fputc('\n', stream);
}

static void print_new_line(FILE *stream, const char *indent, json_t *text)
{
    print_line(stream, indent, json_string_value(text));
    json_decref(text);
}

static bool share(const json_t *a, const json_t *b, const char *key)
{
    return json_equal(json_object_get(a, key), json_object_get(b, key));
}

/* Details and a remedy that the next problem has too are left for that one to print. */
static void print_problem(FILE *stream, const json_t *problem, const json_t *next, size_t left_out)
{
    const char *severity = dc_text_or_empty(problem, "severity"),
               *rule = dc_text_or_empty(problem, "rule");
    dc_style style = !strcmp(severity, "error")     ? DC_RED
                     : !strcmp(severity, "warning") ? DC_YELLOW
                                                    : DC_BOLD;
    fprintf(stream, "%s%s[%s]%s: ", dc_styled(stream, style), severity, rule,
            dc_styled(stream, DC_PLAIN));
    print_new_line(stream, "", dc_digest_headline(problem));

    size_t i;
    json_t *line, *lines = dc_digest_lines(problem);
    bool has_only_details = json_equal(lines, json_object_get(problem, "details"));
    if (!has_only_details || !share(problem, next, "details") || !share(problem, next, "remedy"))
        json_array_foreach (lines, i, line)
            print_line(stream, "  ", json_string_value(line));
    json_decref(lines);
    if (left_out)
        fprintf(stream, "  ... and %zu more of %s; --json lists all\n", left_out, rule);
    if (!share(problem, next, "remedy"))
        print_line(stream, "  ", dc_text_or_empty(problem, "remedy"));
    if (!next)
        fputc('\n', stream);
}

static void print_problems(FILE *stream, const json_t *problems)
{
    for (size_t start = 0, end = 0; start < json_array_size(problems); start = end) {
        while (share(json_array_get(problems, start), json_array_get(problems, end), "rule"))
            end++;
        size_t stop = end - start > SHOWN_PER_RULE ? start + SHOWN_PER_RULE : end;
        for (size_t i = start; i < stop; i++)
            print_problem(stream, json_array_get(problems, i),
                          i + 1 < stop ? json_array_get(problems, i + 1) : NULL,
                          i + 1 < stop ? 0 : end - stop);
    }
}

static void print_unused(FILE *stream, const json_t *unused)
{
    for (size_t i = 0; i < json_array_size(unused) && i < UNUSED_SHOWN; i++)
        print_new_line(stream, "unused suppression: ", dc_digest_unused(json_array_get(unused, i)));
    if (json_array_size(unused) > UNUSED_SHOWN)
        fprintf(stream, "  ... and %zu more; --json lists all\n",
                json_array_size(unused) - UNUSED_SHOWN);
}

/* Neighbours with one reason share a line. */
static void print_unchecked(FILE *stream, const json_t *unchecked)
{
    size_t i;
    const json_t *entry;
    const char *before = "unchecked: ";
    json_array_foreach (unchecked, i, entry) {
        fprintf(stream, "%s%s", before, dc_text_or_empty(entry, "rule"));
        const char *reason = dc_text_or_empty(entry, "reason");
        bool shared = !strcmp(reason, dc_text_or_empty(json_array_get(unchecked, i + 1), "reason"));
        before = shared ? ", " : "unchecked: ";
        if (!shared)
            print_line(stream, "\n  ", reason);
    }
}

void dc_verdict_print(const dc_verdict *verdict, FILE *stream)
{
    const json_t *document = verdict->document;
    json_t *problems = dc_digest(json_object_get(document, "findings"));
    json_t *advice = dc_digest(json_object_get(document, "advice"));
    print_problems(stream, problems);
    print_problems(stream, advice);
    print_unused(stream, json_object_get(document, "unused_suppressions"));
    print_unchecked(stream, json_object_get(document, "unchecked"));

    const char *word = dc_text_or_empty(document, "verdict");
    dc_style style = verdict->errors ? DC_RED : strcmp(word, "clean") ? DC_YELLOW : DC_GREEN;
    json_t *counts = dc_digest_counts(document, problems);
    fprintf(stream, "verdict: %s%s%s (%s)\n", dc_styled(stream, style), word,
            dc_styled(stream, DC_PLAIN), json_string_value(counts));
    json_decref(counts);
    json_decref(advice);
    json_decref(problems);
}
