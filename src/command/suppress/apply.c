#include <stdlib.h>

#include "src/command/stack/frame.h"
#include "src/command/suppress/suppress.h"
#include "src/command/verdict/json.h"

static const char *const lists[] = {"findings", "advice"};

dc_suppress_finding dc_suppressions_subject(const json_t *finding)
{
    const json_t *named = json_object_get(finding, "stack");
    dc_frame *stack = calloc(json_array_size(named) + 1, sizeof *stack);
    size_t depth = stack ? json_array_size(named) : 0;
    for (size_t i = 0; i < depth; i++)
        stack[i] = dc_stack_frame(json_array_get(named, i));
    return (dc_suppress_finding){.rule = dc_text_at(finding, "rule"),
                                 .label = dc_text_at(finding, "label"),
                                 .region = dc_text_at(finding, "region"),
                                 .program = dc_text_at(finding, "program"),
                                 .stack = stack,
                                 .depth = depth,
                                 .site = dc_frame_call_site(stack, depth)};
}

static const char *path_of(const dc_suppressions *known, const dc_suppression *entry)
{
    const dc_suppression_file *file = known->files;
    while (known->entries + file->entries_end <= entry)
        file++;
    return file->path;
}

static json_t *entry_json(const dc_suppressions *known, const dc_suppression *entry)
{
    return json_pack("{s:o, s:I, s:o}", "file", dc_json_text(path_of(known, entry)), "line",
                     (json_int_t)entry->line, "rule",
                     dc_json_format("%.*s", (int)entry->rule.length, entry->rule.start));
}

static void explain_excess(const dc_suppressions *known, const dc_suppression *entry,
                           json_t *finding)
{
    json_array_append_new(
        json_object_get(finding, "details"),
        dc_json_format("%s:%zu allows %zu call site%s like this one, and there are %zu",
                       path_of(known, entry), entry->line, entry->sites_allowed,
                       entry->sites_allowed == 1 ? "" : "s", entry->sites_found));
}

/* Takes one outcome for each of the list's findings, and returns the next. */
static const dc_suppress_finding *move_suppressed(const dc_suppressions *known, json_t *document,
                                                  const char *list,
                                                  const dc_suppress_finding *outcome)
{
    if (!json_object_get(document, list))
        return outcome;
    size_t i;
    json_t *finding, *kept = json_array();
    json_array_foreach (json_object_get(document, list), i, finding) {
        if (outcome->suppressed_by)
            json_object_set_new(finding, "suppression", entry_json(known, outcome->suppressed_by));
        else if (outcome->exceeded)
            explain_excess(known, outcome->exceeded, finding);
        json_array_append(outcome->suppressed_by ? json_object_get(document, "suppressed") : kept,
                          finding);
        outcome++;
    }
    json_object_set_new(document, list, kept);
    return outcome;
}

static void suppress(dc_suppressions *known, json_t *document)
{
    json_t *all = json_array();
    for (size_t i = 0; i < DC_COUNT(lists); i++)
        json_array_extend(all, json_object_get(document, lists[i]));
    size_t count = json_array_size(all);
    dc_suppress_finding *subjects = calloc(count + 1, sizeof *subjects);
    const dc_suppress_finding **sites = calloc(count + 1, sizeof(void *));
    if (subjects && sites) {
        for (size_t i = 0; i < count; i++)
            subjects[i] = dc_suppressions_subject(json_array_get(all, i));
        dc_suppress_apply(known->entries, known->entry_count, subjects, count, sites);
        const dc_suppress_finding *outcome = subjects;
        for (size_t i = 0; i < DC_COUNT(lists); i++)
            outcome = move_suppressed(known, document, lists[i], outcome);
        for (size_t i = 0; i < count; i++)
            free((void *)subjects[i].stack);
    }
    free(sites);
    free(subjects);
    json_decref(all);
}

/* --allow took its findings first. An entry for one of them is not stale. */
static void match_allowed(dc_suppressions *known, const json_t *allowed)
{
    size_t i;
    const json_t *finding;
    json_array_foreach (allowed, i, finding) {
        dc_suppress_finding subject = dc_suppressions_subject(finding);
        for (size_t j = 0; j < known->entry_count; j++)
            known->entries[j].matched |= dc_suppress_matches(&known->entries[j], &subject);
        free((void *)subject.stack);
    }
}

void dc_suppressions_apply(dc_suppressions *known, json_t *document)
{
    json_t *unused = json_array();
    json_object_set_new(document, "suppressed", json_array());
    json_object_set_new(document, "unused_suppressions", unused);
    if (!known->entry_count)
        return;
    suppress(known, document);
    match_allowed(known, json_object_get(document, "allowed"));
    for (size_t i = 0; i < known->entry_count; i++)
        if (!known->entries[i].matched)
            json_array_append_new(unused, entry_json(known, &known->entries[i]));
}
