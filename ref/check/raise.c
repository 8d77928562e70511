#include "ref/check/judge.h"

dc_finding dc_raise_about_call(dc_call call, dc_rule rule, const dc_work *work)
{
    return (dc_finding){.rule = rule,
                        .count = 1,
                        .call = call,
                        .expected = DC_NONE,
                        .ordinal = work ? (int64_t)work->ordinal : DC_NONE,
                        .stream = work ? work->stream : 0};
}

dc_finding dc_raise_about(const dc_open *open, dc_rule rule, const dc_work *work)
{
    dc_finding finding = dc_raise_about_call(open->call, rule, work);
    finding.reported = open->devid;
    finding.label = open->label;
    return finding;
}

uint64_t dc_raise_site(const dc_check *check)
{
    return check->options.locate ? check->options.locate(check->options.context) : check->site;
}

void dc_raise_held(dc_check *check, const dc_finding *finding)
{
    check->totals.raised[finding->rule] += finding->count;
    check->news |= dc_findings_add(&check->findings, finding);
    if (check->options.on_finding)
        check->options.on_finding(check->options.context, finding);
}

/* Two call sites of an error are two findings. A warning is about Kokkos, whoever calls it, so its
 * first site stands for all. */
void dc_raise_here(dc_check *check, dc_finding *finding)
{
    int alike = dc_findings_find_alike(&check->findings, finding);
    if (alike != DC_NONE && dc_rules[finding->rule].severity != DC_ERROR)
        finding->site = check->findings.of[finding->rule][alike].site;
    else if (alike != DC_NONE || check->findings.count[finding->rule] < DC_FINDINGS_PER_RULE)
        finding->site = dc_raise_site(check);
    dc_raise_held(check, finding);
}
