#include "src/inprocess/checker/summary.h"

#include <inttypes.h>

#include "src/base/text/escape.h"
#include "src/base/text/terminal.h"
#include "src/base/wording/finding.h"
#include "src/base/wording/unchecked.h"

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

static dc_unchecked_words why_unchecked(const dc_checked_process *process, const dc_check *check,
                                        dc_rule rule)
{
    dc_sight sight = {.dialect = check->options.release.series->dialect,
                      .witness = process->witness.name,
                      .why_no_witness = process->witness.why_not,
                      .has_witnessed_kernel = check->totals.witnessed > 0,
                      .forbids_default = check->options.forbid_default_instance,
                      .entered_region = check->totals.entered_forbidden_region,
                      .forbidden_region = check->options.forbidden_region};
    memcpy(sight.types, check->totals.types, sizeof sight.types);
    dc_unchecked_words why = dc_word_unchecked(&sight, rule);
    if (!*why.text && dc_store_limit(check, rule))
        DC_APPEND_TO(why.text, "%s", dc_store_limit(check, rule));
    return why;
}

/* Rules with one reason share a line. */
static void print_unchecked(const dc_checked_process *process, const dc_check *check)
{
    bool is_said[DC_ID_RULE_COUNT] = {false};
    for (dc_rule first = 0; first < DC_ID_RULE_COUNT; first++) {
        dc_unchecked_words why = why_unchecked(process, check, first);
        if (is_said[first] || !*why.text)
            continue;
        char rules[256] = "";
        for (dc_rule rule = first; rule < DC_ID_RULE_COUNT; rule++) {
            if (strcmp(why_unchecked(process, check, rule).text, why.text))
                continue;
            is_said[rule] = true;
            DC_APPEND_TO(rules, "%s%s", *rules ? ", " : "", dc_rules[rule].id);
        }
        dc_say("unchecked: %s: %s", rules, dc_shown(why.text).text);
    }
}

void dc_summary_print(const dc_checked_process *process, const dc_check *check)
{
    uint32_t counts[] = {[DC_WARNING] = 0, [DC_ERROR] = 0};
    for (dc_rule rule = 0; rule < DC_ID_RULE_COUNT; rule++) {
        print_rule(check, rule);
        counts[dc_rules[rule].severity] += check->findings.count[rule];
    }
    print_unchecked(process, check);
    dc_say("%u error%s and %u warning%s in %" PRIu64 " events of Kokkos %s%s%s. For the whole "
           "job's verdict, use `devcheck run` or set DEVCHECK_OUT.",
           counts[DC_ERROR], counts[DC_ERROR] == 1 ? "" : "s", counts[DC_WARNING],
           counts[DC_WARNING] == 1 ? "" : "s", check->totals.events,
           check->options.release.exact ? dc_release_spell(check->options.release.version).text
                                        : "of no stated version",
           check->options.release.known ? "" : " (an unknown release)",
           process->witness.is_virtual ? ", on virtual GPUs" : "");
}
