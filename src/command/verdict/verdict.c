#include "src/command/verdict/verdict.h"

#include "src/base/wording/finding.h"

dc_verdict dc_verdict_new(const dc_leniency *leniency)
{
    json_t *document =
        json_pack("{s:i, s:s, s:[], s:[], s:[], s:[], s:[]}", "format", 1, "verdict", "unchecked",
                  "findings", "advice", "allowed", "suppressed", "unchecked");
    return (dc_verdict){.document = document, .leniency = *leniency};
}

void dc_verdict_free(dc_verdict *verdict)
{
    json_decref(verdict->document);
    verdict->document = NULL;
}

json_t *dc_verdict_add(dc_verdict *verdict, dc_verdict_finding found)
{
    const dc_rule_info *rule = &dc_rules[found.rule];
    dc_severity severity = dc_verdict_severity(&verdict->leniency, found.rule, found.severity);
    const char *list = "findings";
    if (verdict->leniency.allowed[found.rule])
        list = "allowed";
    else if (found.is_suppressed)
        list = "suppressed";
    else if (severity == DC_ADVICE)
        list = "advice";
    else
        ++*(severity == DC_ERROR ? &verdict->errors : &verdict->warnings);
    json_t *finding = json_pack("{s:s, s:s, s:I, s:s, s:[], s:s}", "rule", rule->id, "severity",
                                dc_severity_names[severity], "count",
                                (json_int_t)(found.count > INT64_MAX ? INT64_MAX : found.count),
                                "message", "", "details", "remedy", rule->remedy);
    json_array_append_new(json_object_get(verdict->document, list), finding);
    return finding;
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

void dc_verdict_checks_only(dc_verdict *verdict, unsigned groups, unsigned lacks)
{
    static const char *const checked_by[] = {
        [DC_GROUP_CALLS] = "it needs a job under `devcheck run`",
        [DC_GROUP_PLACEMENT] = "it needs a job under `devcheck run`",
        [DC_GROUP_TOOL] = "only `devcheck conform` checks a tool",
        [DC_GROUP_TOUR] = "only the tour of gpu_tests checks Kokkos's operations"};
    if (verdict->leniency.requires_witness && groups == 1u << DC_GROUP_TOOL)
        verdict->has_unmet_request = true;
    for (dc_rule rule = 0; rule < DC_RULE_LIMIT; rule++) {
        const dc_rule_info *row = &dc_rules[rule];
        if (dc_verdict_asks_for(&verdict->leniency, rule) &&
            (!(groups >> row->group & 1) || row->needs & lacks))
            dc_verdict_unchecked(verdict, rule, checked_by[row->group]);
    }
}

dc_exit dc_verdict_conclude(dc_verdict *verdict, bool may_be_clean)
{
    static const char *const words[] = {[DC_VERDICT_CLEAN] = "clean",
                                        [DC_VERDICT_FINDINGS] = "findings",
                                        [DC_VERDICT_UNCHECKED] = "unchecked"};
    dc_verdict_tally tally = {.errors = verdict->errors,
                              .warnings = verdict->warnings,
                              .is_partial = !may_be_clean,
                              .has_unmet_request = verdict->has_unmet_request,
                              .has_program_failed = verdict->has_program_failed};
    memcpy(tally.unchecked, verdict->unchecked, sizeof tally.unchecked);
    verdict->conclusion = dc_verdict_judge(&verdict->leniency, &tally);
    json_object_set_new(verdict->document, "verdict", json_string(words[verdict->conclusion.word]));
    return verdict->conclusion.status;
}
