#include "src/command/conform/outcome.h"

#include <assert.h>
#include <stdarg.h>

dc_failure *dc_outcome_fail(dc_trial_outcome *outcome, dc_rule rule, const char *cause,
                            const char *format, ...)
{
    assert(outcome->count < DC_COUNT(outcome->failures));
    dc_failure *failure = &outcome->failures[outcome->count++];
    *failure = (dc_failure){.rule = rule, .severity = DC_ERROR};
    snprintf(failure->cause, sizeof failure->cause, "%s", cause);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure->message, sizeof failure->message, format, arguments);
    va_end(arguments);
    return failure;
}

const dc_failure *dc_outcome_find(const dc_trial_outcome *outcome, const dc_failure *wanted)
{
    for (const dc_failure *f = outcome->failures; f < outcome->failures + outcome->count; f++)
        if (f->rule == wanted->rule && f->extent == wanted->extent &&
            !strcmp(f->cause, wanted->cause))
            return f;
    return NULL;
}

bool dc_failure_is_racy(const dc_failure *failure)
{
    return failure->rule != DC_RULE_TOOL_CHANGES_HOST && failure->rule != DC_RULE_CHAIN_DROPS_EVENT;
}
