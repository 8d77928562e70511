/* The lists of rules that were and were not checked. */
#include "ref/job/complete.h"
#include "src/command/job/words.h"

dc_phrase dc_words_gap(const dc_job *job, dc_gap gap, const dc_numbers *processes,
                       const dc_gap_details *details)
{
    size_t all = 0;
    for (size_t i = 0; i < job->node_count; i++)
        all += job->nodes[i].process_count;
    dc_phrase reason = {""};
    if (processes->count > 0 && processes->count < all && dc_evidence_coverage(gap) == DC_UNSEEN)
        dc_phrase_add(&reason, "%s: ", dc_names_of(job, processes).text);
    dc_phrase_add(&reason, "%s", dc_word_gap(gap, details).text);
    return reason;
}

static dc_phrase word_reason(const dc_job *job, dc_rule rule, dc_gap gap,
                             dc_words_details_of *details_of, const void *context)
{
    dc_numbers processes = {0};
    for (size_t i = 0; i < job->process_count; i++)
        if (dc_job_gap(&job->processes[i], rule) == gap)
            *DC_APPEND(processes) = (int64_t)i;
    dc_gap_details details = {0};
    if (processes.count) {
        const dc_job_process *first = &job->processes[processes.items[0]];
        if (details_of)
            details = details_of(context, (size_t)processes.items[0]);
        details.is_predicted = first->predicted;
        details.backend = first->evidence.unwitnessed_backend;
        details.stated = first->stated_gaps ? first->stated_gaps[rule] : NULL;
    }
    if (gap == DC_GAP_REGION_NOT_ENTERED)
        details.region = dc_job_region_not_entered(job)->pattern;
    dc_phrase reason = dc_words_gap(job, gap, &processes, &details);
    free(processes.items);
    return reason;
}

void dc_words_add_coverage(const dc_job *job, const dc_merged *merged,
                           dc_words_details_of *details_of, const void *context,
                           dc_verdict *verdict, dc_job_rule_state states[DC_RULE_LIMIT])
{
    dc_phrase reasons[DC_RULE_LIMIT] = {{""}};
    json_t *checked = json_array();
    for (dc_rule rule = 0; rule < DC_RULE_LIMIT; rule++) {
        states[rule] = dc_job_rule_state_of(job, &verdict->leniency, rule, merged->counts[rule]);
        if (states[rule].is_listed && states[rule].coverage != DC_NOT_APPLICABLE)
            reasons[rule] = word_reason(job, rule, states[rule].gap, details_of, context);
        else if (states[rule].coverage == DC_CHECKED)
            json_array_append_new(checked, json_string(dc_rules[rule].id));
    }
    json_object_set_new(verdict->document, "checked", checked);
    verdict->has_unmet_request = !dc_job_meets_requests(job, &verdict->leniency, states);
    /* Rules with one reason are printed on one line if they are neighbours. */
    for (dc_rule first = 0; first < DC_RULE_LIMIT; first++)
        for (dc_rule rule = first; *reasons[first].text && rule < DC_RULE_LIMIT; rule++)
            if (!strcmp(reasons[rule].text, reasons[first].text))
                dc_verdict_unchecked(verdict, rule, reasons[rule].text);
    /* Last come those that do not apply, and are listed only because they were asked for. */
    dc_verdict_checks_only(verdict, 1u << DC_GROUP_CALLS | 1u << DC_GROUP_PLACEMENT, 0);
    for (dc_rule rule = 0; rule < DC_RULE_LIMIT; rule++)
        if (states[rule].is_listed && !verdict->unchecked[rule])
            dc_verdict_unchecked(
                verdict, rule, word_reason(job, rule, states[rule].gap, details_of, context).text);
}
