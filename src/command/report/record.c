#include "src/command/report/record.h"

#include "src/base/wording/finding.h"

static const char *kept_text(dc_parsed *parsed, const char *key)
{
    return dc_stored_text(parsed->job, dc_field_optional_text(&parsed->fields, key));
}

/* A list that is closed by a NULL. */
static const char *const *kept_texts(dc_parsed *parsed, const char *key)
{
    size_t i;
    const json_t *item, *items = dc_field_texts(&parsed->fields, key);
    const char **texts =
        dc_pool_take(&parsed->job->pool, json_array_size(items) + 1, sizeof *texts);
    json_array_foreach (items, i, item)
        texts[i] = dc_stored_text(parsed->job, json_string_value(item));
    return texts;
}

static void **seen_entry(dc_parsed *parsed, char kind, int64_t first, int64_t second)
{
    const int64_t key[] = {kind, first, second};
    return &dc_table_at(&parsed->seen, key, sizeof key)->value;
}

/* Whether the record in hand is sound, and the last about the thing that these name. */
static bool stands(dc_parsed *parsed, char kind, int64_t first, int64_t second)
{
    void **seen = seen_entry(parsed, kind, first, second);
    if (parsed->fields.bad_key || *seen)
        return false;
    *seen = parsed;
    return true;
}

const char **dc_parsed_stack(dc_parsed *parsed, int64_t site)
{
    return (const char **)seen_entry(parsed, 's', site, 0);
}

static void take_stack(dc_parsed *parsed)
{
    const char **stack =
        dc_parsed_stack(parsed, dc_field_number(&parsed->fields, "site", INT64_MAX));
    if (!*stack)
        *stack = dc_stored_json(parsed->job, dc_field_list(&parsed->fields, "frames"));
}

static void take_kokkos(dc_parsed *parsed)
{
    parsed->process.evidence.has_kokkos = true;
    if (!parsed->details.version)
        parsed->details.version = kept_text(parsed, "version");
    if (parsed->interface_version == DC_NONE)
        parsed->interface_version =
            dc_field_optional_number(&parsed->fields, "interface", INT64_MAX);
}

/* The index of `name` among `count` names, some of which may be NULL; or `count`. */
static size_t find_name(const char *name, const char *const *names, size_t count)
{
    size_t index = 0;
    while (index < count && dc_job_compare_texts(name, names[index]))
        index++;
    return index;
}

static uint64_t stream_or_zero(dc_fields *fields, const char *key)
{
    int64_t stream = dc_field_optional_number(fields, key, INT64_MAX);
    return stream == DC_NONE ? 0 : (uint64_t)stream;
}

static void read_label(dc_fields *fields, const char *key, dc_label *out)
{
    const char *text = dc_field_optional_text(fields, key);
    /* One that was cut already, and had bytes replaced, may be a little longer than the limit. */
    if (text && strlen(text) < sizeof out->text)
        memcpy(out->text, text, strlen(text) + 1);
    else
        dc_label_set(out, text ? text : "");
}

static void read_call(dc_fields *fields, dc_finding *out)
{
    size_t call = find_name(dc_field_text(fields, "call"), dc_call_names, DC_COUNT(dc_call_names));
    dc_field_demand(fields, "call", call < DC_COUNT(dc_call_names));
    out->call = (dc_call)call;
    size_t pairing = find_name(dc_field_optional_text(fields, "cause"), dc_pairing_names,
                               DC_COUNT(dc_pairing_names));
    out->pairing = pairing < DC_COUNT(dc_pairing_names) ? (dc_pairing)pairing : DC_PAIRED;
    out->reported = (uint32_t)dc_field_number(fields, "reported", UINT32_MAX);
    out->expected = dc_field_optional_number(fields, "expected", UINT32_MAX);
    out->ordinal = dc_field_optional_number(fields, "ordinal", DC_PARSED_ORDINAL_MAX);
    out->stream = stream_or_zero(fields, "stream");
    out->expected_stream = stream_or_zero(fields, "expected_stream");
    read_label(fields, "label", &out->label);
    read_label(fields, "region", &out->region);
    read_label(fields, "view", &out->view);
    if (out->rule == DC_RULE_FOREIGN_MEMORY) {
        out->type = (uint32_t)dc_field_number(fields, "type", DC_TYPE_MAX);
        out->owner = (uint32_t)dc_field_number(fields, "owner", DC_PARSED_ORDINAL_MAX);
    }
}

static void take_finding(dc_parsed *parsed)
{
    dc_fields *fields = &parsed->fields;
    parsed->file.findings_found++;
    dc_rule rule = 0;
    /* A rule of a later release may be an error, so it cannot be passed over in silence. */
    dc_field_demand(fields, "rule",
                    dc_rule_find(dc_field_text(fields, "rule"), &rule) == DC_OK &&
                        dc_rules[rule].group == DC_GROUP_CALLS);
    int64_t index = dc_field_number(fields, "index", INT64_MAX);
    int64_t count = dc_field_number(fields, "count", INT64_MAX);
    if (!stands(parsed, 'f', rule, index))
        return;
    dc_parsed_finding finding = {.call = {.rule = rule, .count = (uint64_t)count}, .index = index};
    read_call(fields, &finding.call);
    finding.site = dc_field_optional_number(fields, "site", INT64_MAX);
    finding.is_others = dc_field_flag(fields, "others");
    if (!fields->bad_key)
        *DC_APPEND(parsed->findings) = finding;
}

static void take_instance(dc_parsed *parsed)
{
    dc_fields *fields = &parsed->fields;
    dc_stored_instance instance;
    instance.type = dc_field_number(fields, "type", DC_TYPE_MAX);
    instance.instance = dc_field_number(fields, "instance", UINT32_MAX);
    instance.device = dc_field_optional_number(fields, "device", DC_PARSED_ORDINAL_MAX);
    instance.ordinal = dc_field_optional_number(fields, "ordinal", DC_PARSED_ORDINAL_MAX);
    instance.stream = dc_field_optional_number(fields, "stream", INT64_MAX);
    instance.kernels = dc_field_number(fields, "kernels", INT64_MAX);
    instance.fences = dc_field_number(fields, "fences", INT64_MAX);
    if (stands(parsed, 'i', instance.type, instance.instance))
        *DC_APPEND(parsed->instances) = instance;
}

static void take_unchecked(dc_parsed *parsed)
{
    dc_rule rule;
    const char *reason = dc_field_text(&parsed->fields, "reason");
    if (dc_rule_find(dc_field_text(&parsed->fields, "rule"), &rule) != DC_OK ||
        parsed->fields.bad_key)
        return;
    if (!parsed->stated_gaps)
        parsed->stated_gaps = dc_pool_take(&parsed->job->pool, DC_RULE_LIMIT, sizeof(char *));
    parsed->stated_gaps[rule] = dc_stored_text(parsed->job, *reason ? reason : "not stated");
}

static void take_totals(dc_parsed *parsed)
{
    if (parsed->file.has_totals)
        return;
    dc_fields *fields = &parsed->fields;
    dc_stored_totals totals;
    totals.events = dc_field_number(fields, "events", INT64_MAX);
    totals.kernels = dc_field_number(fields, "kernels", INT64_MAX);
    totals.fences = dc_field_number(fields, "fences", INT64_MAX);
    totals.witnessed = dc_field_number(fields, "witnessed", INT64_MAX);
    totals.launches = dc_field_number(fields, "launches", INT64_MAX);
    totals.outside = dc_field_number(fields, "outside", INT64_MAX);
    dc_field_numbers(fields, "types", DC_TYPE_MAX, &parsed->types);
    dc_field_numbers(fields, "used", DC_PARSED_ORDINAL_MAX, &parsed->used);
    parsed->has_entered_region = dc_field_flag(fields, "entered_region");
    const json_t *entered = dc_field_texts(fields, "entered_regions");
    dc_evidence *evidence = &parsed->process.evidence;
    evidence->has_compared_streams = dc_field_flag(fields, "compared_streams");
    evidence->has_fenced_off_device_0 = dc_field_flag(fields, "fenced_off_device_0");
    parsed->has_occasions = json_object_get(fields->record, "compared_streams");
    if (fields->bad_key)
        return;
    parsed->file.has_totals = true;
    parsed->details.totals = totals;
    parsed->entered_regions = json_incref((json_t *)entered);
}

static void take_placement(dc_parsed *parsed)
{
    dc_job_process *process = &parsed->process;
    if (process->has_placement)
        return;
    process->has_placement = true;
    process->launch_name = kept_text(parsed, "launch");
    process->starter = kept_text(parsed, "starter");
    process->task = kept_text(parsed, "task");
    process->started = dc_field_optional_number(&parsed->fields, "time", INT64_MAX);
    process->cpu_list = kept_text(parsed, "cpus");
    process->cpus = dc_stored_cpus(parsed->job, process->cpu_list);
    process->settings.environment = kept_texts(parsed, "variables");
    process->settings.arguments = kept_texts(parsed, "flags");
    process->has_lost_flags = dc_field_flag(&parsed->fields, "flags_lost");
}

static void take_ctest(dc_parsed *parsed)
{
    parsed->details.ctest = dc_stored_json(parsed->job, parsed->fields.record);
}

/* An earlier end is that of a Kokkos after which another started. */
static void take_end(dc_parsed *parsed)
{
    if (parsed->taken > 0)
        return;
    parsed->file.ends = true;
    parsed->file.lines_stated = dc_field_optional_number(&parsed->fields, "lines", INT64_MAX);
    parsed->file.findings_stated = dc_field_optional_number(&parsed->fields, "findings", INT64_MAX);
}

/* Two files have been joined, or one has been written twice. */
static void take_second_process(dc_parsed *parsed)
{
    dc_field_demand(&parsed->fields, "record", false);
}

bool dc_parsed_take(dc_parsed *parsed, const json_t *record)
{
    static const struct {
        const char *name;
        void (*take)(dc_parsed *);
    } kinds[] = {{"totals", take_totals},
                 {"finding", take_finding},
                 {"instance", take_instance},
                 {"work", dc_parsed_take_work},
                 {"kokkos", take_kokkos},
                 {"placement", take_placement},
                 {"gpus", dc_parsed_take_gpus},
                 {"contexts", dc_parsed_take_contexts},
                 {"witness", dc_parsed_take_witness},
                 {"end", take_end},
                 {"stack", take_stack},
                 {"ctest", take_ctest},
                 {"unchecked", take_unchecked},
                 {"process", take_second_process}};
    parsed->fields = (dc_fields){record, NULL};
    const char *name = dc_field_text(&parsed->fields, "record");
    size_t kind = 0;
    while (kind < DC_COUNT(kinds) && strcmp(name, kinds[kind].name))
        kind++;
    if (kind < DC_COUNT(kinds)) {
        kinds[kind].take(parsed);
        parsed->taken++;
    }
    parsed->file.lines_found += parsed->file.ends;
    return !parsed->fields.bad_key;
}

bool dc_parsed_open(dc_parsed *parsed, const char *file, const json_t *record)
{
    dc_fields *fields = &parsed->fields;
    *fields = (dc_fields){record, NULL};
    dc_field_demand(fields, "record", !strcmp(dc_field_text(fields, "record"), "process"));
    dc_field_demand(fields, "format", dc_field_number(fields, "format", INT64_MAX) == 1);
    dc_job_process *process = &parsed->process;
    process->host = dc_stored_text(parsed->job, dc_field_text(fields, "host"));
    process->machine = kept_text(parsed, "machine");
    process->pid = dc_field_number(fields, "pid", INT64_MAX);
    process->is_forked = parsed->file.is_forked = dc_field_flag(fields, "forked");
    process->is_snapshot = dc_field_flag(fields, "snapshot");
    process->started = process->ended = DC_NONE;
    parsed->interface_version = dc_field_optional_number(fields, "interface", INT64_MAX);
    process->evidence.has_kokkos = parsed->interface_version != DC_NONE;
    parsed->scope = kept_text(parsed, "scope");
    parsed->trace = kept_text(parsed, "trace");

    dc_stored_process *details = &parsed->details;
    details->file = dc_stored_text(parsed->job, file);
    details->program = kept_text(parsed, "program");
    details->test = kept_text(parsed, "test");
    details->witness = dc_stored_text(parsed->job, dc_field_text(fields, "witness"));
    details->why_no_witness = kept_text(parsed, "why_no_witness");
    details->is_virtual = dc_field_flag(fields, "virtual");
    details->is_simulated = dc_field_flag(fields, "simulated");

    json_t *forbid = json_object_get(record, "forbid_default_instance");
    const json_t *regions = dc_field_texts(fields, "forbidden_regions");
    process->evidence.forbids_default = json_is_true(forbid) || json_is_string(forbid);
    if (fields->bad_key)
        return false;
    if (json_is_string(forbid))
        parsed->regions = regions ? json_incref((json_t *)regions) : json_pack("[O]", forbid);
    return true;
}
