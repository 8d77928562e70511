/* Which rule each defect breaks, and when two defects are one. */
#include "ref/tool/outcome.h"

static const struct {
    dc_rule rule;
    dc_severity severity;
} kinds[DC_DEFECTS] = {
    [DC_DEFECT_SIGNAL] = {DC_RULE_TOOL_CRASH, DC_ERROR},
    [DC_DEFECT_STACK_OVERFLOW] = {DC_RULE_TOOL_CRASH, DC_ERROR},
    [DC_DEFECT_EXIT] = {DC_RULE_TOOL_CRASH, DC_ERROR},
    [DC_DEFECT_EXIT_FOR_FLAG] = {DC_RULE_TOOL_CRASH, DC_WARNING},
    [DC_DEFECT_SPIN] = {DC_RULE_TOOL_HANG, DC_ERROR},
    [DC_DEFECT_BLOCK] = {DC_RULE_TOOL_HANG, DC_ERROR},
    [DC_DEFECT_FLOOD] = {DC_RULE_TOOL_HANG, DC_ERROR},
    [DC_DEFECT_MISSPELT] = {DC_RULE_TOOL_EXPORTS, DC_ERROR},
    [DC_DEFECT_MANGLED] = {DC_RULE_TOOL_EXPORTS, DC_ERROR},
    [DC_DEFECT_UNENDED] = {DC_RULE_TOOL_EXPORTS, DC_WARNING},
    [DC_DEFECT_INTERNALS] = {DC_RULE_TOOL_EXPORTS, DC_WARNING},
    [DC_DEFECT_GROWTH] = {DC_RULE_TOOL_LEAK, DC_ERROR},
    [DC_DEFECT_REPEATED_IDS] = {DC_RULE_TOOL_RACE, DC_ERROR},
    [DC_DEFECT_RAND] = {DC_RULE_TOOL_CHANGES_HOST, DC_ERROR},
    [DC_DEFECT_LOCALE] = {DC_RULE_TOOL_CHANGES_HOST, DC_ERROR},
    [DC_DEFECT_DIRECTORY] = {DC_RULE_TOOL_CHANGES_HOST, DC_ERROR},
    [DC_DEFECT_HANDLERS] = {DC_RULE_TOOL_CHANGES_HOST, DC_ERROR},
    [DC_DEFECT_WRONG_DEVICE] = {DC_RULE_TOOL_MISDECODES, DC_ERROR},
    [DC_DEFECT_BAD_JSON] = {DC_RULE_TOOL_BAD_OUTPUT, DC_ERROR},
    [DC_DEFECT_DROPS_CALLBACKS] = {DC_RULE_CHAIN_DROPS_EVENT, DC_ERROR},
    [DC_DEFECT_DROPS_A_KIND] = {DC_RULE_CHAIN_DROPS_EVENT, DC_ERROR},
    [DC_DEFECT_DROPS_A_FEW] = {DC_RULE_CHAIN_DROPS_EVENT, DC_ERROR},
    [DC_DEFECT_UNPAIRED] = {DC_RULE_CHAIN_UNPAIRED, DC_ERROR},
};

dc_defect *dc_outcome_add(dc_trial_outcome *outcome, dc_defect_kind kind)
{
    dc_defect *defect = &outcome->defects[outcome->count++];
    *defect = (dc_defect){.kind = kind, .rule = kinds[kind].rule, .severity = kinds[kind].severity};
    outcome->checked[defect->rule] = true;
    return defect;
}

static bool same_kind(const dc_defect *a, const dc_defect *b)
{
    return a->kind == b->kind && a->rule == b->rule && a->signal == b->signal &&
           a->pair_fault == b->pair_fault;
}

bool dc_defect_same_cause(const dc_defect *a, const dc_defect *b)
{
    if (!same_kind(a, b) || a->site != b->site)
        return false;
    /* Where a crash has no known site, the callback must do instead. */
    return !a->signal || a->site || (a->callback == b->callback && a->phase == b->phase);
}

bool dc_defect_same_symptom(const dc_defect *a, const dc_defect *b)
{
    return same_kind(a, b) && a->callbacks == b->callbacks;
}

bool dc_defect_may_be_race(const dc_defect *defect)
{
    return defect->rule != DC_RULE_TOOL_CHANGES_HOST && defect->rule != DC_RULE_CHAIN_DROPS_EVENT;
}

dc_defect dc_defect_as_race(dc_defect defect)
{
    defect.rule = DC_RULE_TOOL_RACE;
    defect.needs_threads = true;
    return defect;
}
