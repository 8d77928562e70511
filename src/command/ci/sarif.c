/* Section numbers are those of the standard. */
#include "src/command/ci/sarif.h"

#include <ctype.h>
#include <string.h>

#include "src/base/text/escape.h"
#include "src/base/text/version.h"
#include "src/command/stack/frame.h"
#include "src/command/verdict/digest.h"

#define SCHEMA                                                                                     \
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

/* Braces would be placeholders (3.11.5), and [a](b) would be a link (3.11.6). */
static json_t *message_of(const char *text)
{
    char *escaped = malloc(strlen(text) * DC_ESCAPE_MAX + 1), *end = escaped;
    if (!escaped)
        return NULL;
    bool may_hold_link = strstr(text, "](");
    for (*end = '\0'; *text; end += strlen(end)) {
        if (*text == '{' || *text == '}')
            *end++ = *text;
        else if (may_hold_link && strchr("[]\\", *text))
            *end++ = '\\';
        dc_escape_next(DC_FOR_TERMINAL, &text, end);
    }
    json_t *message = json_pack("{s:s}", "text", escaped);
    free(escaped);
    return message;
}

static json_t *message_taking(json_t *text)
{
    json_t *message = message_of(json_string_value(text));
    json_decref(text);
    return message;
}

/* RFC 3986 and RFC 8089. */
static json_t *uri_of(const char *path)
{
    char *uri = malloc(sizeof "file://" + 3 * strlen(path));
    if (!uri)
        return NULL;
    char *end = stpcpy(uri, *path == '/' ? "file://" : "");
    for (const unsigned char *at = (const unsigned char *)path; *at; at++)
        end += sprintf(end, isalnum(*at) || strchr("/-._~", *at) ? "%c" : "%%%02X", *at);
    json_t *string = json_string(uri);
    free(uri);
    return string;
}

static json_t *location_in(const char *path, int64_t line)
{
    return json_pack("{s:{s:{s:o}, s:o*}}", "physicalLocation", "artifactLocation", "uri",
                     uri_of(path), "region",
                     line > 0 ? json_pack("{s:I}", "startLine", (json_int_t)line) : NULL);
}

static json_t *location_of(const json_t *named, const char *program)
{
    dc_frame frame = dc_stack_frame(named);
    json_t *location = location_in(frame.file     ? frame.file
                                   : frame.module ? frame.module
                                                  : program,
                                   frame.line);
    if (frame.function)
        json_object_set_new(
            location, "logicalLocations",
            json_pack("[{s:s, s:s}]", "fullyQualifiedName", frame.function, "kind", "function"));
    return location;
}

static json_t *stacks_of(const json_t *problem, const char *program)
{
    size_t i;
    json_t *frame, *frames = json_array();
    json_array_foreach (json_object_get(problem, "stack"), i, frame)
        json_array_append_new(frames,
                              json_pack("{s:o, s:s*}", "location", location_of(frame, program),
                                        "module", dc_text_at(frame, "module")));
    return json_pack("[{s:o}]", "frames", frames);
}

static const char *level_of(const char *severity)
{
    return strcmp(severity, "advice") ? severity : "note";
}

static json_t *result_of(const json_t *problem, const char *program)
{
    dc_rule rule;
    if (dc_rule_find(dc_text_at(problem, "rule"), &rule) != DC_OK)
        return NULL;
    if (dc_text_at(problem, "program"))
        program = dc_text_at(problem, "program");
    json_t *summary = dc_digest_summary(problem);
    json_t *result = json_pack(
        "{s:s, s:i, s:s, s:o, s:[o], s:{s:O*, s:O*, s:O*, s:O*, s:O*, s:O*}}", "ruleId",
        dc_rules[rule].id, "ruleIndex", (int)rule, "level",
        level_of(dc_text_at(problem, "severity")), "message",
        message_taking(
            dc_json_format("%s. %s", json_string_value(summary), dc_text_at(problem, "remedy"))),
        "locations", location_of(json_object_get(problem, "site"), program), "properties", "count",
        json_object_get(problem, "count"), "label", json_object_get(problem, "label"), "tests",
        json_object_get(problem, "tests"), "programs", json_object_get(problem, "programs"),
        "ranks", json_object_get(problem, "ranks"), "details", json_object_get(problem, "details"));
    if (json_array_size(json_object_get(problem, "stack")))
        json_object_set_new(result, "stacks", stacks_of(problem, program));
    json_decref(summary);
    return result;
}

/* Suppressed findings are left out, since a code host may raise an alert for any result. */
static json_t *results_of(const json_t *document, const char *program)
{
    static const char *const lists[] = {"findings", "advice"};
    json_t *results = json_array();
    for (size_t list = 0; list < DC_COUNT(lists); list++) {
        size_t i;
        json_t *problem, *problems = dc_digest(json_object_get(document, lists[list]));
        json_array_foreach (problems, i, problem)
            json_array_append_new(results, result_of(problem, program));
        json_decref(problems);
    }
    return results;
}

static json_t *rules_json(void)
{
    json_t *rules = json_array();
    for (const dc_rule_info *rule = dc_rules; rule < dc_rules + DC_RULE_LIMIT; rule++)
        json_array_append_new(rules, json_pack("{s:s, s:{s:s}, s:{s:s}, s:{s:s}}", "id", rule->id,
                                               "shortDescription", "text", rule->fires_when,
                                               "fullDescription", "text", rule->fires_when, "help",
                                               "text", rule->remedy));
    return rules;
}

static void notify(json_t *notifications, const char *level, json_t *text)
{
    json_array_append_new(notifications,
                          json_pack("{s:s, s:o}", "level", level, "message", message_taking(text)));
}

static json_t *invocation_of(const json_t *document, const json_t *errors)
{
    size_t i;
    json_t *each, *notifications = json_array();
    json_array_foreach (errors, i, each)
        notify(notifications, "error", json_incref(each));
    json_array_foreach (json_object_get(document, "unchecked"), i, each)
        notify(notifications, "warning",
               dc_json_format("%s is unchecked: %s", dc_text_at(each, "rule"),
                              dc_text_at(each, "reason")));
    json_array_foreach (json_object_get(document, "unused_suppressions"), i, each)
        notify(notifications, "note", dc_digest_unused(each));
    return json_pack("{s:b, s:o}", "executionSuccessful", !json_array_size(errors),
                     "toolExecutionNotifications", notifications);
}

void dc_sarif_write(const dc_verdict *verdict, const char *program, const json_t *errors,
                    FILE *file)
{
    json_t *log = json_pack("{s:s, s:s, s:[{s:{s:{s:s, s:s, s:o}}, s:[o], s:o}]}", "$schema",
                            SCHEMA, "version", "2.1.0", "runs", "tool", "driver", "name",
                            "devcheck", "semanticVersion", DC_OWN_VERSION, "rules", rules_json(),
                            "invocations", invocation_of(verdict->document, errors), "results",
                            results_of(verdict->document, program));
    json_dumpf(log, file, DC_JSON_SAFE | JSON_INDENT(2));
    fputc('\n', file);
    json_decref(log);
}
