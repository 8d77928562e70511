#include "src/inprocess/checker/summary.h"

#include <inttypes.h>

#include "src/base/text/escape.h"
#include "src/base/text/terminal.h"
#include "src/base/wording/finding.h"
#include "src/base/wording/unchecked.h"
#include "src/inprocess/checker/describe.h"
#include "src/inprocess/runtime/virtual.h"

#define SHOWN_PER_RULE 5

static void print_rule(const dc_check *check, dc_rule rule)
{
    uint32_t count = check->findings.count[rule];
    for (uint32_t i = 0; i < count && i < SHOWN_PER_RULE; i++) {
        const dc_finding *finding = &check->findings.of[rule][i];
        dc_finding_words words =
            dc_word_finding(finding, false, check->options.release.series->dialect, NULL);
        dc_say("%s[%s]: %s, %" PRIu64 " time%s%s%s%s%s", dc_severity_names[dc_rules[rule].severity],
               dc_rules[rule].id, dc_shown(words.subject).text, finding->count,
               finding->count == 1 ? "" : "s", *words.lines[0] ? "\n  " : "", words.lines[0],
               *words.lines[1] ? "\n  " : "", words.lines[1]);
    }
    if (count > SHOWN_PER_RULE)
        dc_say("and %u more of %s", count - SHOWN_PER_RULE, dc_rules[rule].id);
    if (count > 0)
        dc_say("%s", dc_rules[rule].remedy);
}

static dc_evidence gather_evidence(const dc_check *check, bool has_witness)
{
    const dc_totals *totals = &check->totals;
    bool has_work = memchr(totals->worked, true, sizeof totals->worked) != NULL;
    dc_evidence evidence = {
        .has_kokkos = true,
        .forbids_default = check->options.forbid_default_instance,
        .dialect = check->options.release.series->dialect,
        .kernels = (int64_t)(totals->begun[DC_CALL_FOR] + totals->begun[DC_CALL_REDUCE] +
                             totals->begun[DC_CALL_SCAN]),
        .fences = (int64_t)totals->begun[DC_CALL_FENCE],
        .witnessed_kernels = (int64_t)totals->witnessed,
        .has_witness = has_witness,
        .has_gpu_work = has_work,
        .visible_devices = has_work ? DC_ORDINALS_MAX : 0, /* they are not listed for this */
        .has_compared_streams = totals->compared_streams,
        .has_fenced_off_device_0 = totals->fenced_off_device_0,
        .has_memory_witness = has_witness};
    for (uint32_t type = 0; type <= DC_TYPE_MAX; type++) {
        const dc_runtime *runtime = totals->types[type] ? dc_runtime_of_type(type) : NULL;
        if (totals->types[type])
            dc_evidence_add_backend(&evidence, type,
                                    runtime && dc_witnesses_state(runtime).watching);
    }
    return evidence;
}

static const char *region_never_entered(const dc_check *check)
{
    if (check->options.forbidden_region && !check->totals.entered_named_region)
        return check->options.forbidden_region;
    for (uint32_t i = 0; i < check->options.forbidden_pattern_count; i++)
        if (!check->totals.entered_patterns[i])
            return check->options.forbidden_patterns[i];
    return NULL;
}

typedef struct {
    dc_evidence evidence;
    dc_gap_details details;
    const char *const *limits;
} grounds;

static dc_unchecked_words why_unchecked(const grounds *known, dc_rule rule)
{
    if (dc_rules[rule].group != DC_GROUP_CALLS)
        return (dc_unchecked_words){""};
    dc_gap_details details = known->details;
    details.stated = known->limits[rule];
    dc_gap gap = details.stated ? DC_GAP_STATED : dc_evidence_gap(&known->evidence, rule);
    if (gap == DC_GAP_NONE && rule == DC_RULE_DEFAULT_INSTANCE && details.region)
        gap = DC_GAP_REGION_NOT_ENTERED;
    if (gap == DC_GAP_NONE || dc_evidence_coverage(gap) == DC_NOT_APPLICABLE)
        return (dc_unchecked_words){""};
    return dc_word_gap(gap, &details);
}

/* Rules with one reason share a line. */
static void print_unchecked(const grounds *known)
{
    bool is_said[DC_RULE_LIMIT] = {false};
    for (dc_rule first = 0; first < DC_RULE_LIMIT; first++) {
        dc_unchecked_words why = why_unchecked(known, first);
        if (is_said[first] || !*why.text)
            continue;
        char rules[256] = "";
        for (dc_rule rule = first; rule < DC_RULE_LIMIT; rule++) {
            if (strcmp(why_unchecked(known, rule).text, why.text))
                continue;
            is_said[rule] = true;
            DC_APPEND_TO(rules, "%s%s", *rules ? ", " : "", dc_rules[rule].id);
        }
        dc_say("unchecked: %s: %s", rules, dc_shown(why.text).text);
    }
}

void dc_summary_print(const dc_check *check, const char *const limits[DC_RULE_LIMIT])
{
    uint32_t counts[DC_SEVERITY_LIMIT] = {0};
    for (dc_rule rule = 0; rule < DC_RULE_LIMIT; rule++) {
        print_rule(check, rule);
        counts[dc_rules[rule].severity] += check->findings.count[rule];
    }
    dc_witness_state witness;
    grounds known = {gather_evidence(check, dc_describe_first_witness(&witness) != NULL),
                     .limits = limits};
    if (known.evidence.has_unwitnessed_backend) {
        const dc_runtime *runtime = dc_runtime_of_type(known.evidence.unwitnessed_backend);
        witness = runtime ? dc_witnesses_state(runtime) : (dc_witness_state){0};
        if (!witness.is_loaded)
            *witness.why_not = '\0';
    }
    known.details = (dc_gap_details){.why_no_witness = *witness.why_not ? witness.why_not : NULL,
                                     .region = region_never_entered(check),
                                     .backend = known.evidence.unwitnessed_backend};
    print_unchecked(&known);
    dc_say("%u error%s and %u warning%s in %" PRIu64 " events of Kokkos %s%s%s. For the whole "
           "job's verdict, use `devcheck run` or set DEVCHECK_OUT.",
           counts[DC_ERROR], counts[DC_ERROR] == 1 ? "" : "s", counts[DC_WARNING],
           counts[DC_WARNING] == 1 ? "" : "s", check->totals.events,
           check->options.release.exact ? dc_release_spell(check->options.release.version).text
                                        : "of no stated version",
           check->options.release.known ? "" : " (an unknown release)",
           dc_virtual_in_effect() ? ", on virtual GPUs" : "");
}
