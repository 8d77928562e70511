/* Which findings an entry sets aside, and what entry a finding gets in a baseline. */
#include <string.h>

#include "ref/rules.h"
#include "ref/suppress/pattern.h"
#include "ref/suppress/suppress.h"

static bool matches_any_frame(dc_span pattern, const dc_suppress_finding *finding)
{
    for (size_t i = 0; i < finding->depth; i++) {
        const dc_frame *frame = &finding->stack[i];
        if (dc_pattern_matches(pattern, frame->function) ||
            dc_pattern_matches_path(pattern, frame->file) ||
            dc_pattern_matches_path(pattern, frame->module))
            return true;
    }
    return false;
}

static bool holds(dc_suppress_condition condition, const dc_suppress_finding *finding)
{
    const dc_frame *site = finding->site;
    switch (condition.key) {
    case DC_SUPPRESS_LABEL:
        return dc_pattern_matches(condition.pattern, finding->label);
    case DC_SUPPRESS_REGION:
        return dc_pattern_matches(condition.pattern, finding->region);
    case DC_SUPPRESS_PROGRAM:
        return dc_pattern_matches_path(condition.pattern, finding->program);
    case DC_SUPPRESS_FUNCTION:
        return site && dc_pattern_matches(condition.pattern, site->function);
    case DC_SUPPRESS_FILE:
        return site && dc_pattern_matches_path(condition.pattern, site->file);
    default:
        return matches_any_frame(condition.pattern, finding);
    }
}

bool dc_suppress_matches(const dc_suppression *entry, const dc_suppress_finding *finding)
{
    for (size_t i = 0; i < entry->condition_count; i++)
        if (!holds(entry->conditions[i], finding))
            return false;
    return dc_pattern_matches(entry->rule, finding->rule);
}

bool dc_suppress_is_same_site(const dc_suppress_finding *a, const dc_suppress_finding *b)
{
    if (!dc_frame_is_same_site(a->site, b->site))
        return false;
    if (!a->site || a->site->function)
        return true;
    if (a->depth != b->depth)
        return false;
    for (size_t i = 0; i < a->depth; i++)
        if (!dc_frame_is_same_site(&a->stack[i], &b->stack[i]))
            return false;
    return true;
}

/* `sites` has a finding for each site. Returns the new count. */
static size_t add_site(const dc_suppress_finding **sites, size_t count,
                       const dc_suppress_finding *finding)
{
    for (size_t i = 0; i < count; i++)
        if (dc_suppress_is_same_site(sites[i], finding))
            return count;
    sites[count] = finding;
    return count + 1;
}

static void apply_entry(dc_suppression *entry, dc_suppress_finding *findings, size_t count,
                        const dc_suppress_finding **sites)
{
    entry->matched = false;
    entry->sites_found = 0;
    for (dc_suppress_finding *finding = findings; finding != findings + count; finding++) {
        if (!dc_suppress_matches(entry, finding))
            continue;
        entry->matched = true;
        if (finding->suppressed_by)
            continue;
        finding->suppressed_by = entry;
        if (entry->sites_allowed > 0)
            entry->sites_found = add_site(sites, entry->sites_found, finding);
    }
    if (entry->sites_found <= entry->sites_allowed)
        return;
    for (dc_suppress_finding *finding = findings; finding != findings + count; finding++) {
        if (finding->suppressed_by == entry) {
            finding->suppressed_by = NULL;
            finding->exceeded = entry;
        }
    }
}

void dc_suppress_apply(dc_suppression *entries, size_t entry_count, dc_suppress_finding *findings,
                       size_t finding_count, const dc_suppress_finding **sites)
{
    for (size_t i = 0; i < entry_count; i++)
        if (entries[i].sites_allowed == 0)
            apply_entry(&entries[i], findings, finding_count, sites);
    for (size_t i = 0; i < entry_count; i++)
        if (entries[i].sites_allowed > 0)
            apply_entry(&entries[i], findings, finding_count, sites);
}

/* Kokkos labels an unnamed kernel with its functor's type (ParallelConstructName, in
 * core/src/Kokkos_ExecPolicy.hpp of 4.6.01). A lambda's type is named by its line or by its
 * number in the function. */
static bool names_a_lambda(const char *label)
{
    static const char *const signs[] = {"<lambda(", "{lambda(", "(lambda at ", "__nv_dl_",
                                        "__nv_hdl_"};
    for (size_t i = 0; i < DC_COUNT(signs); i++)
        if (strstr(label, signs[i]))
            return true;
    bool is_mangled_local_type = label[0] == 'Z';
    return is_mangled_local_type && (strstr(label, "EUl") || strstr(label, "$_"));
}

static dc_suppress_baseline baseline_of_call(const dc_suppress_finding *finding)
{
    const dc_frame *site = finding->site;
    const char *function = site ? site->function : NULL;
    dc_suppress_baseline baseline = {.limits_sites = site != NULL};
    baseline.values[DC_SUPPRESS_FUNCTION] = function;
    if (finding->label && !(site && names_a_lambda(finding->label)))
        baseline.values[DC_SUPPRESS_LABEL] = finding->label;

    /* A library's call stays known when a new test reaches it, so the program is named only where
     * nothing else tells one `main` from another. */
    if (site && site->file)
        baseline.values[DC_SUPPRESS_FILE] = dc_frame_file_name(site->file);
    else if (finding->program && !(function && strstr(function, "::")))
        baseline.values[DC_SUPPRESS_PROGRAM] = dc_frame_file_name(finding->program);
    return baseline;
}

/* NULL for a rule that is not about calls. */
static const dc_rule_info *rule_about_calls(const char *id)
{
    dc_rule rule;
    bool is_one = dc_rule_find(id, &rule) == DC_OK && dc_rules[rule].group == DC_GROUP_CALLS;
    return is_one ? &dc_rules[rule] : NULL;
}

/* What the user can mend at a call is an error. */
bool dc_suppress_is_kokkos_defect(const char *rule)
{
    const dc_rule_info *row = rule_about_calls(rule);
    return row && row->severity == DC_WARNING;
}

dc_status dc_suppress_baseline_of(const dc_suppress_finding *finding, dc_suppress_baseline *out)
{
    if (!rule_about_calls(finding->rule) || dc_suppress_is_kokkos_defect(finding->rule))
        *out = (dc_suppress_baseline){0};
    else if (finding->label || finding->site)
        *out = baseline_of_call(finding);
    else
        return DC_ERR_UNKNOWN;
    return DC_OK;
}
