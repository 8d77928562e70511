#include "ref/verdict/verdict.h"

bool dc_verdict_asks_for(const dc_leniency *leniency, dc_rule rule)
{
    return leniency->required[rule] || leniency->denied[rule];
}

dc_severity dc_verdict_severity(const dc_leniency *leniency, dc_rule rule, dc_severity found)
{
    return leniency->denied[rule] ? DC_ERROR : found;
}

static bool has_unmet_request(const dc_leniency *leniency, const dc_verdict_tally *tally)
{
    for (dc_rule rule = 0; rule < DC_RULE_LIMIT; rule++)
        if (tally->unchecked[rule] && dc_verdict_asks_for(leniency, rule))
            return true;
    return tally->has_unmet_request;
}

dc_conclusion dc_verdict_judge(const dc_leniency *leniency, const dc_verdict_tally *tally)
{
    dc_conclusion conclusion = {.has_unmet_request = has_unmet_request(leniency, tally)};
    bool may_pass = !conclusion.has_unmet_request && !tally->is_partial;
    conclusion.word = may_pass ? DC_VERDICT_CLEAN : DC_VERDICT_UNCHECKED;
    conclusion.own_status = may_pass ? DC_EXIT_CLEAN : DC_EXIT_UNCHECKED;
    if (tally->errors > 0 || tally->warnings > 0)
        conclusion.word = DC_VERDICT_FINDINGS;
    if (tally->errors > 0 || (leniency->strict && tally->warnings > 0))
        conclusion.own_status = DC_EXIT_FOUND;
    conclusion.status = tally->has_program_failed ? DC_EXIT_PROGRAM_FAILED : conclusion.own_status;
    return conclusion;
}

int dc_verdict_wrapper_status(const dc_conclusion *conclusion, int error_exitcode)
{
    if (conclusion->own_status == DC_EXIT_FOUND)
        return error_exitcode;
    bool has_succeeded = conclusion->status != DC_EXIT_PROGRAM_FAILED;
    return has_succeeded && conclusion->has_unmet_request ? DC_EXIT_UNCHECKED : DC_NONE;
}
