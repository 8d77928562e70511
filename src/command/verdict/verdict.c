#include "src/command/verdict/verdict.h"

#include "src/base/wording/finding.h"

dc_verdict dc_verdict_new(const dc_leniency *leniency)
{
    json_t *document = json_pack("{s:i, s:s, s:[], s:[], s:[]}", "format", 1, "verdict",
                                 "unchecked", "findings", "allowed", "unchecked");
    return (dc_verdict){.document = document, .leniency = *leniency};
}

void dc_verdict_free(dc_verdict *verdict)
{
    json_decref(verdict->document);
    verdict->document = NULL;
}

json_t *dc_verdict_add(dc_verdict *verdict, dc_rule rule, dc_severity severity, uint64_t count,
                       json_t *message)
{
    bool allowed = verdict->leniency.allowed[rule];
    if (!allowed)
        ++*(severity == DC_ERROR ? &verdict->errors : &verdict->warnings);
    json_t *finding = json_pack("{s:s, s:s, s:I, s:o, s:[], s:s}", "rule", dc_rules[rule].id,
                                "severity", dc_severity_names[severity], "count",
                                (json_int_t)(count > INT64_MAX ? INT64_MAX : count), "message",
                                message, "details", "remedy", dc_rules[rule].remedy);
    json_t *list = json_object_get(verdict->document, allowed ? "allowed" : "findings");
    return json_array_append_new(list, finding) == 0 ? finding : NULL;
}

void dc_finding_explain(json_t *finding, json_t *line)
{
    json_array_append_new(json_object_get(finding, "details"), line);
}

void dc_verdict_unchecked(dc_verdict *verdict, dc_rule rule, const char *reason)
{
    if (verdict->unchecked[rule])
        return;
    verdict->unchecked[rule] = true;
    json_array_append_new(
        json_object_get(verdict->document, "unchecked"),
        json_pack("{s:s, s:o}", "rule", dc_rules[rule].id, "reason", dc_json_text(reason)));
}

void dc_verdict_never_checks(dc_verdict *verdict, dc_rule first, dc_rule end)
{
    for (dc_rule rule = first; rule < end; rule++)
        if (verdict->leniency.required[rule])
            dc_verdict_unchecked(verdict, rule,
                                 rule < DC_FIRST_TOOL_RULE
                                     ? "it needs a job under `devcheck run`"
                                     : "only `devcheck conform` checks a tool");
}

dc_exit dc_verdict_conclude(dc_verdict *verdict, bool may_be_clean)
{
    for (dc_rule rule = 0; rule < DC_RULE_COUNT; rule++)
        if (verdict->leniency.required[rule] && verdict->unchecked[rule])
            may_be_clean = false;
    const char *word = verdict->errors + verdict->warnings > 0 ? "findings"
                       : may_be_clean                          ? "clean"
                                                               : "unchecked";
    json_object_set_new(verdict->document, "verdict", json_string(word));
    if (verdict->errors > 0 || (verdict->leniency.strict && verdict->warnings > 0))
        return DC_EXIT_FOUND;
    return may_be_clean ? DC_EXIT_CLEAN : DC_EXIT_UNCHECKED;
}
