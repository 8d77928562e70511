#include "src/command/verdict/digest.h"

#include <inttypes.h>
#include <string.h>

#include "ref/rules.h"
#include "ref/suppress/suppress.h"
#include "src/command/memory/table.h"
#include "src/command/stack/frame.h"
#include "src/command/verdict/json.h"

#define FRAMES_SHOWN 5
#define NAMES_SHOWN 5

/* Findings with one key are one problem. */
static json_t *key_of(const json_t *finding, size_t index)
{
    const char *rule = dc_text_or_empty(finding, "rule");
    const json_t *named = json_object_get(finding, "site");
    if (dc_suppress_is_kokkos_defect(rule))
        return json_string(rule);
    if (!dc_text_at(named, "function")) /* see dc_suppress_is_same_site() */
        return dc_json_format("%zu", index);
    dc_frame site = dc_stack_frame(named);
    bool has_line = site.line != DC_NONE;
    return dc_json_format("%s\n%s\n%s\n%" PRId64 "\n%s", rule, dc_text_or_empty(named, "function"),
                          dc_text_or_empty(named, "file"), has_line ? site.line : site.offset,
                          dc_text_or_empty(finding, "message"));
}

static int compare_values(const void *first, const void *second)
{
    const json_t *a = *(json_t *const *)first, *b = *(json_t *const *)second;
    if (json_is_string(a) && json_is_string(b))
        return strverscmp(json_string_value(a), json_string_value(b));
    return (json_integer_value(a) > json_integer_value(b)) -
           (json_integer_value(a) < json_integer_value(b));
}

/* The values of a key in all the findings, in order and each once. */
static json_t *union_of(const json_t *findings, const char *key)
{
    size_t i;
    json_t *finding, *all = json_array(), *distinct = json_array();
    json_array_foreach (findings, i, finding) {
        json_t *value = json_object_get(finding, key);
        if (json_is_string(value))
            json_array_append(all, value);
        else
            json_array_extend(all, value);
    }
    size_t count = json_array_size(all);
    json_t **values = dc_memory_or_stop(calloc(count + 1, sizeof(json_t *)));
    for (i = 0; i < count; i++)
        values[i] = json_array_get(all, i);
    qsort(values, count, sizeof(json_t *), compare_values);
    for (i = 0; i < count; i++)
        if (i == 0 || !json_equal(values[i], values[i - 1]))
            json_array_append(distinct, values[i]);
    free(values);
    json_decref(all);
    return distinct;
}

bool dc_digest_is_kokkos_defect(const json_t *problem)
{
    return dc_suppress_is_kokkos_defect(dc_text_or_empty(problem, "rule"));
}

static json_t *problem_of(json_t *findings)
{
    size_t i;
    json_int_t count = 0;
    json_t *finding, *problem = json_copy(json_array_get(findings, 0));
    json_array_foreach (findings, i, finding)
        if (__builtin_add_overflow(count, dc_number_at(finding, "count"), &count))
            count = INT64_MAX;
    json_object_set_new(problem, "count", json_integer(count));
    json_object_set_new(problem, "ranks", union_of(findings, "ranks"));
    json_object_set(problem, "findings", findings);
    if (!dc_digest_is_kokkos_defect(problem)) {
        json_object_set_new(problem, "tests", union_of(findings, "tests"));
        json_object_set_new(problem, "programs", union_of(findings, "program"));
        return problem;
    }
    /* Nothing at the call site or in the test can mend it. */
    json_object_del(problem, "site");
    json_object_del(problem, "stack");
    json_object_del(problem, "tests");
    if (json_array_size(findings) > 1)
        json_object_set_new(
            problem, "message",
            dc_json_format("%s and others like it", dc_text_or_empty(problem, "message")));
    return problem;
}

json_t *dc_digest(const json_t *findings)
{
    static const char *const severities[] = {"error", "warning", "advice"};
    size_t i;
    json_t *each, *groups = json_array(), *problems = json_array();
    dc_table by_key = {0};
    json_array_foreach (findings, i, each) {
        json_t *key = key_of(each, i);
        dc_table_entry *group =
            dc_table_at(&by_key, json_string_value(key), json_string_length(key));
        if (!group->value)
            json_array_append_new(groups, group->value = json_array());
        json_array_append(group->value, each);
        json_decref(key);
    }
    dc_table_free(&by_key);
    for (size_t severity = 0; severity < DC_COUNT(severities); severity++)
        for (size_t rule = 0; rule < DC_RULE_LIMIT; rule++)
            json_array_foreach (groups, i, each)
                if (!strcmp(dc_text_or_empty(json_array_get(each, 0), "rule"), dc_rules[rule].id) &&
                    !strcmp(dc_text_or_empty(json_array_get(each, 0), "severity"),
                            severities[severity]))
                    json_array_append_new(problems, problem_of(each));
    json_decref(groups);
    return problems;
}

static size_t count_of(const json_t *problems, const char *severity)
{
    size_t i, count = 0;
    const json_t *problem;
    json_array_foreach (problems, i, problem)
        count += !strcmp(dc_text_or_empty(problem, "severity"), severity);
    return count;
}

json_t *dc_digest_counts(const json_t *document, const json_t *problems)
{
    static const char *const set_aside[] = {"allowed", "suppressed"};
    char text[256] = "";
    size_t errors = count_of(problems, "error"), warnings = count_of(problems, "warning");
    DC_APPEND_TO(text, "%zu error%s, %zu warning%s", errors, errors == 1 ? "" : "s", warnings,
                 warnings == 1 ? "" : "s");
    for (size_t i = 0; i < DC_COUNT(set_aside); i++) {
        json_t *others = dc_digest(json_object_get(document, set_aside[i]));
        if (json_array_size(others) > 0)
            DC_APPEND_TO(text, ", %zu %s", json_array_size(others), set_aside[i]);
        json_decref(others);
    }
    size_t unchecked = json_array_size(json_object_get(document, "unchecked"));
    if (unchecked > 0)
        DC_APPEND_TO(text, ", %zu rule%s unchecked", unchecked, unchecked == 1 ? "" : "s");
    return json_string(text);
}

json_t *dc_digest_headline(const json_t *problem)
{
    int64_t count = dc_number_at(problem, "count");
    return count > 1 ? dc_json_format("%s, %" PRId64 " times", dc_text_or_empty(problem, "message"),
                                      count)
                     : dc_json_text(dc_text_or_empty(problem, "message"));
}

json_t *dc_digest_frames(const json_t *problem)
{
    size_t i;
    const json_t *frame;
    json_t *lines = json_array();
    json_array_foreach (json_object_get(problem, "stack"), i, frame) {
        size_t count = json_array_size(lines);
        if (count == FRAMES_SHOWN || !dc_stack_is_users(frame))
            continue;
        json_t *spelt = dc_stack_spell(frame);
        json_array_append_new(
            lines, dc_json_format("%s %s", count ? "from" : "in", json_string_value(spelt)));
        json_decref(spelt);
    }
    return lines;
}

static void add_names(json_t *lines, const char *noun, const json_t *names)
{
    size_t count = json_array_size(names);
    json_t *line = dc_json_format("%s%s:", noun, count == 1 ? "" : "s");
    for (size_t i = 0; i < count && i <= NAMES_SHOWN; i++) {
        json_t *longer =
            i < NAMES_SHOWN ? dc_json_format("%s%s %s", json_string_value(line), i ? "," : "",
                                             json_string_value(json_array_get(names, i)))
                            : dc_json_format("%s and %zu more", json_string_value(line), count - i);
        json_decref(line);
        line = longer;
    }
    if (count)
        json_array_append(lines, line);
    json_decref(line);
}

json_t *dc_digest_origins(const json_t *problem)
{
    json_t *lines = json_array();
    add_names(lines, "test", json_object_get(problem, "tests"));
    add_names(lines, "program", json_object_get(problem, "programs"));
    return lines;
}

json_t *dc_digest_lines(const json_t *problem)
{
    json_t *lines = dc_digest_frames(problem), *origins = dc_digest_origins(problem);
    json_array_extend(lines, origins);
    json_array_extend(lines, json_object_get(problem, "details"));
    json_decref(origins);
    return lines;
}

json_t *dc_digest_summary(const json_t *problem)
{
    size_t i;
    json_t *part, *parts = dc_digest_frames(problem), *summary = dc_digest_headline(problem);
    while (json_array_size(parts) > 1)
        json_array_remove(parts, 1);
    add_names(parts, "test", json_object_get(problem, "tests"));
    json_array_foreach (parts, i, part) {
        json_t *longer =
            dc_json_format("%s; %s", json_string_value(summary), json_string_value(part));
        json_decref(summary);
        summary = longer;
    }
    json_decref(parts);
    return summary;
}

json_t *dc_digest_unused(const json_t *entry)
{
    return dc_json_format("%s:%" PRId64 ": [%s] matched nothing", dc_text_or_empty(entry, "file"),
                          dc_number_at(entry, "line"), dc_text_or_empty(entry, "rule"));
}
