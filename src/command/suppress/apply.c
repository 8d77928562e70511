#include "src/command/suppress/suppress.h"
#include "src/command/verdict/verdict.h"

static dc_suppress_finding subject_of(const dc_merged_finding *entry)
{
    const dc_job_finding *finding = &entry->finding;
    const dc_stack *stack = &entry->stack;
    dc_suppress_finding subject = {.rule = dc_rules[finding->rule].id};
    if (!finding->call || finding->is_others)
        return subject;
    subject.label = finding->call->label.text;
    subject.region = *finding->call->region.text ? finding->call->region.text : NULL;
    subject.program = finding->program;
    subject.stack = stack->frames;
    subject.depth = stack->depth;
    subject.site = dc_frame_call_site(stack->frames, stack->depth);
    return subject;
}

/* --allow takes its findings first, so they use up no entry's `sites`. */
static void suppress(dc_suppressions *known, dc_merged *findings, const dc_leniency *leniency)
{
    DC_LIST(dc_suppress_finding) subjects = {0};
    DC_EACH (entry, findings->entries)
        if (!leniency->allowed[(*entry)->finding.rule])
            *DC_APPEND(subjects) = (*entry)->subject;
    if (!subjects.count)
        return;
    dc_suppress_apply(known->entries.items, known->entries.count, subjects.items, subjects.count,
                      dc_pool_take(&findings->pool, subjects.count, sizeof(void *)));
    const dc_suppress_finding *outcome = subjects.items;
    DC_EACH (entry, findings->entries)
        if (!leniency->allowed[(*entry)->finding.rule])
            (*entry)->subject = *outcome++;
    free(subjects.items);
}

void dc_suppressions_apply(dc_suppressions *known, dc_merged *findings, const dc_leniency *leniency)
{
    DC_EACH (entry, findings->entries)
        (*entry)->subject = subject_of(*entry);
    suppress(known, findings, leniency);
    /* An entry for a finding that was allowed is not stale. */
    DC_EACH (entry, findings->entries)
        if (leniency->allowed[(*entry)->finding.rule])
            DC_EACH (suppression, known->entries)
                suppression->matched |= dc_suppress_matches(suppression, &(*entry)->subject);
}

static const char *path_of(const dc_suppressions *known, const dc_suppression *entry)
{
    const dc_suppression_file *file = known->files.items;
    while (known->entries.items + file->entries_end <= entry)
        file++;
    return file->path;
}

static json_t *entry_json(const dc_suppressions *known, const dc_suppression *entry)
{
    return json_pack("{s:o, s:I, s:o}", "file", dc_json_text(path_of(known, entry)), "line",
                     (json_int_t)entry->line, "rule",
                     dc_json_format("%.*s", (int)entry->rule.length, entry->rule.start));
}

void dc_suppressions_explain(const dc_suppressions *known, const dc_merged_finding *entry,
                             json_t *finding)
{
    const dc_suppression *taker = entry->subject.suppressed_by, *exceeded = entry->subject.exceeded;
    if (taker)
        json_object_set_new(finding, "suppression", entry_json(known, taker));
    else if (exceeded)
        dc_finding_explain(
            finding,
            dc_json_format("%s:%zu allows %zu call site%s like this one, and there are %zu",
                           path_of(known, exceeded), exceeded->line, exceeded->sites_allowed,
                           exceeded->sites_allowed == 1 ? "" : "s", exceeded->sites_found));
}

json_t *dc_suppressions_list_unused(const dc_suppressions *known)
{
    json_t *unused = json_array();
    DC_EACH (entry, known->entries)
        if (!entry->matched)
            json_array_append_new(unused, entry_json(known, entry));
    return unused;
}
