#include "src/command/ci/junit.h"

#include <string.h>

#include "src/base/text/escape.h"
#include "src/command/stack/frame.h"
#include "src/command/verdict/digest.h"

/* A test case is {"name", "outcome", "message", "problems"}. The outcome is its element's name. */
static void add_case(json_t *cases, json_t *name, const char *outcome, json_t *message,
                     json_t *problems)
{
    json_array_append_new(cases, json_pack("{s:o, s:s?, s:o?, s:O?}", "name", name, "outcome",
                                           outcome, "message", message, "problems", problems));
}

static bool fails(const dc_verdict *verdict, const json_t *problem)
{
    const char *severity = dc_text_at(problem, "severity");
    return !strcmp(severity, "error") || (verdict->leniency.strict && !strcmp(severity, "warning"));
}

static bool is_of_rule(const json_t *entry, dc_rule rule)
{
    const char *id = json_is_string(entry) ? json_string_value(entry) : dc_text_at(entry, "rule");
    return !strcmp(id, dc_rules[rule].id);
}

/* The first entry for a rule in one of the document's lists, or NULL. */
static const json_t *entry_for(const dc_verdict *verdict, const char *list, dc_rule rule)
{
    size_t i;
    const json_t *entry;
    json_array_foreach (json_object_get(verdict->document, list), i, entry)
        if (is_of_rule(entry, rule))
            return entry;
    return NULL;
}

static void add_site_case(json_t *cases, const dc_verdict *verdict, json_t *problem)
{
    json_t *site = dc_stack_spell(json_object_get(problem, "site"));
    json_t *name = dc_json_format("%s: %s in %s", dc_text_at(problem, "rule"),
                                  dc_text_at(problem, "message"), json_string_value(site));
    json_t *problems = json_pack("[O]", problem);
    add_case(cases, name, fails(verdict, problem) ? "failure" : "system-out",
             dc_digest_summary(problem), problems);
    json_decref(problems);
    json_decref(site);
}

static void add_rule_cases(json_t *cases, const dc_verdict *verdict, const json_t *all,
                           dc_rule rule, bool is_checked)
{
    size_t i, cases_before = json_array_size(cases);
    json_t *problem, *problems = json_array();
    json_array_foreach (all, i, problem) {
        if (is_of_rule(problem, rule) && json_is_object(json_object_get(problem, "site")))
            add_site_case(cases, verdict, problem);
        else if (is_of_rule(problem, rule))
            json_array_append(problems, problem);
    }
    const json_t *gravest = json_array_get(problems, 0);
    const char *reason = dc_text_at(entry_for(verdict, "unchecked", rule), "reason");
    const char *outcome = NULL, *message = NULL;
    if (reason && verdict->leniency.required[rule]) {
        outcome = "failure";
        message = reason;
    } else if (gravest && fails(verdict, gravest)) {
        outcome = "failure";
        message = dc_text_at(gravest, "message");
    } else if (gravest) {
        outcome = "system-out";
    } else if (entry_for(verdict, "allowed", rule)) {
        outcome = "skipped";
        message = "Its findings are allowed.";
    } else if (reason) {
        outcome = "skipped";
        message = reason;
    }
    if (outcome || (is_checked && json_array_size(cases) == cases_before))
        add_case(cases, json_string(dc_rules[rule].id), outcome, json_string(message), problems);
    json_decref(problems);
}

static json_t *cases_of(const dc_verdict *verdict, const dc_junit_suite *suite)
{
    json_t *cases = json_array(),
           *problems = dc_digest(json_object_get(verdict->document, "findings"));
    json_t *advice = dc_digest(json_object_get(verdict->document, "advice"));
    json_array_extend(problems, advice);
    for (dc_rule rule = 0; rule < DC_RULE_LIMIT; rule++)
        add_rule_cases(cases, verdict, problems, rule,
                       suite->groups >> dc_rules[rule].group & 1 ||
                           entry_for(verdict, "checked", rule));
    size_t i;
    json_t *error;
    json_array_foreach (suite->errors, i, error)
        add_case(cases, dc_json_format("run %zu", i + 1), "error", json_incref(error), NULL);
    json_decref(advice);
    json_decref(problems);
    return cases;
}

static void put(FILE *file, const char *before, const char *text, const char *after)
{
    fputs(before, file);
    dc_escape_print(file, DC_FOR_HTML, text ? text : "");
    fputs(after, file);
}

static void put_problem(FILE *file, const json_t *problem)
{
    size_t i;
    json_t *line, *headline = dc_digest_headline(problem), *lines = dc_digest_lines(problem);
    put(file, "", json_string_value(headline), "\n");
    json_array_foreach (lines, i, line)
        put(file, "  ", json_string_value(line), "\n");
    put(file, "  ", dc_text_at(problem, "remedy"), "\n");
    json_decref(lines);
    json_decref(headline);
}

static void put_case(FILE *file, const char *classname, const json_t *test_case)
{
    put(file, "<testcase classname=\"", classname, "\"");
    put(file, " name=\"", dc_text_at(test_case, "name"), "\">");
    const char *outcome = dc_text_at(test_case, "outcome");
    if (outcome) {
        fprintf(file, "<%s", outcome);
        if (strcmp(outcome, "system-out"))
            put(file, " message=\"", dc_text_at(test_case, "message"), "\"");
        fputc('>', file);
        size_t i;
        const json_t *problem;
        json_array_foreach (json_object_get(test_case, "problems"), i, problem)
            put_problem(file, problem);
        fprintf(file, "</%s>", outcome);
    }
    fputs("</testcase>\n", file);
}

static size_t count_of(const json_t *cases, const char *wanted)
{
    size_t i, count = 0;
    const json_t *each;
    json_array_foreach (cases, i, each)
        count += dc_text_at(each, "outcome") && !strcmp(dc_text_at(each, "outcome"), wanted);
    return count;
}

void dc_junit_write(const dc_verdict *verdict, const dc_junit_suite *suite, FILE *file)
{
    size_t i;
    json_t *each, *cases = cases_of(verdict, suite);
    put(file, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites><testsuite name=\"",
        suite->name, "\"");
    fprintf(file, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\">\n",
            json_array_size(cases), count_of(cases, "failure"), count_of(cases, "error"),
            count_of(cases, "skipped"));
    json_array_foreach (cases, i, each)
        put_case(file, suite->classname, each);
    fputs("</testsuite></testsuites>\n", file);
    json_decref(cases);
}
