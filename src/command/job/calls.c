/* Findings about calls, as a report gives them. */
#include "src/base/wording/finding.h"
#include "src/command/job/words.h"
#include "src/command/stack/frame.h"

static const char *uuid_of(const dc_job_process *process, int64_t ordinal)
{
    const char *uuid = NULL;
    for (size_t i = 0; i < process->device_count; i++) {
        if (process->devices[i].ordinal != ordinal)
            continue;
        if (uuid)
            return NULL; /* two runtimes have that ordinal */
        uuid = process->devices[i].gpu->uuid;
    }
    return uuid;
}

static json_t *stream_or_null(uint64_t stream)
{
    return dc_json_number(stream ? (int64_t)(stream & INT64_MAX) : DC_NONE);
}

static void add_keys(json_t *added, const dc_job_finding *finding)
{
    const dc_finding *call = finding->call;
    json_t *keys = json_pack(
        "{s:s, s:o, s:o, s:I, s:o, s:o, s:o, s:o, s:s?, s:o}", "call", dc_call_names[call->call],
        "label", dc_json_text(call->label.text), "region", dc_json_word(call->region.text),
        "reported", (json_int_t)call->reported, "expected", dc_json_number(call->expected),
        "ordinal", dc_json_number(call->ordinal), "stream", stream_or_null(call->stream),
        "expected_stream", stream_or_null(call->expected_stream), "cause",
        dc_pairing_names[call->pairing], "program", dc_json_text(finding->program));
    if (finding->rule == DC_RULE_FOREIGN_MEMORY)
        json_object_set_new(keys, "owner", json_integer(call->owner));
    if (*call->view.text)
        json_object_set_new(keys, "view", dc_json_text(call->view.text));
    const char *key;
    json_t *value;
    json_object_foreach (keys, key, value)
        json_object_set(added, key, finding->is_others ? json_null() : value);
    json_decref(keys);
}

void dc_words_for_call(const dc_job *job, const dc_merged_finding *entry, json_t *added)
{
    const dc_job_finding *finding = &entry->finding;
    const dc_job_process *first = &job->processes[entry->processes.items[0]];
    bool is_of_one = entry->processes.count == 1;
    dc_finding_words words =
        dc_word_finding(finding->call, finding->is_others, first->release.series->dialect,
                        is_of_one ? uuid_of(first, finding->call->ordinal) : NULL);
    /* A process with no rank goes by its program and its test. */
    json_t *message =
        first->rank == DC_NONE
            ? dc_json_text(words.subject)
            : dc_json_format("%s, %s", dc_names_of(job, &entry->processes).text, words.subject);
    json_object_set_new(added, "message", message);
    for (size_t i = 0; i < DC_COUNT(words.lines); i++)
        if (*words.lines[i])
            dc_finding_explain(added, dc_json_text(words.lines[i]));
    dc_phrase who = dc_names_of(job, &(dc_numbers){entry->processes.items, 1});
    if (!finding->is_others && !is_of_one && finding->severity == DC_WARNING)
        dc_finding_explain(added, dc_json_format("(as on %s; each has its own device)", who.text));
    else if (first->rank == DC_NONE && job->process_count > 1 && !first->is_test)
        dc_finding_explain(added,
                           dc_json_format("in %s", dc_names_of(job, &entry->processes).text));
    add_keys(added, finding);
    if (finding->is_others)
        json_object_set_new(added, "stack", json_null());
    else
        dc_stack_add_keys(&entry->stack, added);
}
