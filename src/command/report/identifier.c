#include "src/command/report/identifier.h"

#include "src/base/wording/finding.h"
#include "src/command/report/names.h"

dc_call dc_call_named(const char *name)
{
    dc_call call = 0;
    while (call < DC_CALL_COUNT && !(name && !strcmp(name, dc_call_names[call])))
        call++;
    return call;
}

static const char *text_or_empty(const json_t *record, const char *key)
{
    const char *text = dc_text_at(record, key);
    return text ? text : "";
}

static uint64_t stream_at(const json_t *record, const char *key)
{
    return (uint64_t)json_integer_value(json_object_get(record, key));
}

static dc_finding finding_in(const dc_merged *entry)
{
    const json_t *record = entry->record;
    dc_finding finding = {.rule = entry->rule,
                          .call = dc_call_named(dc_text_at(record, "call")),
                          .reported = (uint32_t)dc_number_at(record, "reported"),
                          .expected = dc_number_at(record, "expected"),
                          .ordinal = dc_number_at(record, "ordinal"),
                          .stream = stream_at(record, "stream"),
                          .expected_stream = stream_at(record, "expected_stream")};
    for (dc_pairing pairing = DC_NO_BEGIN; pairing <= DC_NEVER_ENDED; pairing++)
        if (!strcmp(text_or_empty(record, "cause"), dc_pairing_names[pairing]))
            finding.pairing = pairing;
    dc_label_set(&finding.label, text_or_empty(record, "label"));
    dc_label_set(&finding.region, text_or_empty(record, "region"));
    return finding;
}

static void report(const dc_stored_job *job, const dc_merged *entry, dc_verdict *verdict)
{
    static const char *const copied[] = {"call",     "label",           "region",
                                         "reported", "expected",        "ordinal",
                                         "stream",   "expected_stream", "cause"};
    const dc_job_process *first = &job->processes.items[entry->processes.items[0]];
    dc_finding finding = finding_in(entry);
    bool others = !entry->key;
    bool has_uuid = entry->processes.count == 1 && (size_t)finding.ordinal < first->gpus.count;
    dc_finding_words words =
        dc_word_finding(&finding, others, first->release.series->dialect,
                        has_uuid ? first->gpus.items[finding.ordinal].gpu.uuid : NULL);

    bool is_alone = job->processes.count == 1 && first->rank == DC_NONE;
    json_t *added = dc_verdict_add(
        verdict, entry->rule, dc_rules[entry->rule].severity, (uint64_t)entry->count,
        is_alone ? dc_json_text(words.subject)
                 : dc_json_format("%s, %s", dc_who(job, &entry->processes).text, words.subject));
    for (size_t i = 0; i < DC_COUNT(words.lines); i++)
        if (*words.lines[i])
            dc_finding_explain(added, dc_json_text(words.lines[i]));
    if (!others && entry->processes.count > 1 && dc_rules[entry->rule].severity == DC_WARNING)
        dc_finding_explain(
            added, dc_json_format("(as on %s; each has its own device)",
                                  dc_who(job, &(dc_numbers){entry->processes.items, 1}).text));
    for (size_t i = 0; i < DC_COUNT(copied); i++) {
        json_t *value = others ? NULL : json_object_get(entry->record, copied[i]);
        json_object_set(added, copied[i], value ? value : json_null());
    }
    json_object_set_new(added, "ranks", dc_ranks_of(job, &entry->processes));
}

/* The commonest first, since only the first few of a rule are printed. */
static int compare_entries(const void *first, const void *second)
{
    const dc_merged *a = first, *b = second;
    if (a->rule != b->rule)
        return DC_COMPARE(a->rule, b->rule);
    if (a->count != b->count)
        return DC_COMPARE(b->count, a->count);
    if (a->processes.items[0] != b->processes.items[0])
        return DC_COMPARE(a->processes.items[0], b->processes.items[0]);
    return DC_COMPARE(dc_number_at(a->record, "index"), dc_number_at(b->record, "index"));
}

void dc_identifier_report(dc_stored_job *job, dc_verdict *verdict)
{
    DC_SORT(job->findings.entries, compare_entries);
    DC_EACH (entry, job->findings.entries)
        report(job, entry, verdict);
}
