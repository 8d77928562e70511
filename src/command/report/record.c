#include "src/command/report/record.h"

#include <inttypes.h>

#include "src/command/report/identifier.h"

#define ORDINAL_MAX 65535
#define LIST_MAX 1024 /* for a process's GPUs, variables and the like */

static dc_job_process *process_of(const dc_records *records)
{
    return &records->job->processes.items[records->job->processes.count - 1];
}

/* Each of these reads one key of the record in hand, and notes it if it is wrong. */

static void demand(dc_records *records, const char *key, bool holds)
{
    if (!holds && !records->bad_key)
        records->bad_key = key;
}

static bool is_absent(const json_t *value)
{
    return !value || json_is_null(value);
}

static bool is_within(const json_t *value, int64_t max)
{
    return json_is_integer(value) && json_integer_value(value) >= 0 &&
           json_integer_value(value) <= max;
}

static int64_t optional_number(dc_records *records, const char *key, int64_t max)
{
    const json_t *value = json_object_get(records->record, key);
    demand(records, key, is_absent(value) || is_within(value, max));
    return is_within(value, max) ? json_integer_value(value) : DC_NONE;
}

static int64_t number(dc_records *records, const char *key, int64_t max)
{
    int64_t value = optional_number(records, key, max);
    demand(records, key, value != DC_NONE);
    return value;
}

static const char *optional_text(dc_records *records, const char *key)
{
    const json_t *value = json_object_get(records->record, key);
    demand(records, key, is_absent(value) || json_is_string(value));
    return json_string_value(value);
}

static const char *text(dc_records *records, const char *key)
{
    const char *value = optional_text(records, key);
    demand(records, key, value);
    return value ? value : "";
}

static const char *kept_text(dc_records *records, const char *key)
{
    return dc_job_keep(records->job, optional_text(records, key));
}

static bool flag(dc_records *records, const char *key)
{
    const json_t *value = json_object_get(records->record, key);
    demand(records, key, is_absent(value) || json_is_boolean(value));
    return json_is_true(value);
}

static const json_t *list(dc_records *records, const char *key)
{
    const json_t *value = json_object_get(records->record, key);
    bool fits = json_is_array(value) && json_array_size(value) <= LIST_MAX;
    demand(records, key, is_absent(value) || fits);
    return fits ? value : NULL;
}

static void read_numbers(dc_records *records, const char *key, int64_t max, dc_numbers *out)
{
    size_t i;
    const json_t *item, *items = list(records, key);
    out->count = 0;
    json_array_foreach (items, i, item) {
        demand(records, key, is_within(item, max));
        if (is_within(item, max))
            *DC_APPEND(*out) = json_integer_value(item);
    }
}

static void read_texts(dc_records *records, const char *key, dc_texts *out)
{
    size_t i;
    const json_t *item, *items = list(records, key);
    json_array_foreach (items, i, item) {
        demand(records, key, json_is_string(item));
        if (json_is_string(item))
            *DC_APPEND(*out) = dc_job_keep(records->job, json_string_value(item));
    }
    *DC_APPEND(*out) = NULL;
}

/* Whether the record in hand is sound, and the last about the thing that these name. */
static bool stands(dc_records *records, char kind, int64_t first, int64_t second)
{
    char key[48];
    snprintf(key, sizeof key, "%c%" PRId64 " %" PRId64, kind, first, second);
    return !records->bad_key && !json_object_get(records->seen, key) &&
           json_object_set_new_nocheck(records->seen, key, json_null()) == 0;
}

static void take_kokkos(dc_records *records, dc_job_process *process)
{
    if (!process->version)
        process->version = kept_text(records, "version");
}

static void take_finding(dc_records *records, dc_job_process *process)
{
    dc_rule rule = 0;
    /* A rule of a later release may be an error, so it cannot be passed over in silence. */
    demand(records, "rule",
           dc_rule_find(text(records, "rule"), &rule) == DC_OK && rule < DC_FIRST_PLACEMENT_RULE);
    int64_t index = number(records, "index", INT64_MAX);
    int64_t count = number(records, "count", INT64_MAX);
    if (!stands(records, 'f', rule, index))
        return;
    int64_t reported = number(records, "reported", UINT32_MAX);
    int64_t expected = optional_number(records, "expected", UINT32_MAX);
    int64_t ordinal = optional_number(records, "ordinal", ORDINAL_MAX);
    const char *call = kept_text(records, "call"), *cause = kept_text(records, "cause");
    demand(records, "call", dc_call_named(call) != DC_CALL_COUNT);
    optional_number(records, "stream", INT64_MAX);
    optional_number(records, "expected_stream", INT64_MAX);
    const char *label = optional_text(records, "label"), *region = optional_text(records, "region");
    bool others = flag(records, "others");
    if (records->bad_key)
        return;
    /* A defect of Kokkos is one finding for the job, whichever device each rank has. */
    if (dc_rules[rule].severity == DC_WARNING)
        expected = ordinal = DC_NONE;
    /* Streams are left out, because each process numbers its own. Kept texts differ by address. */
    char key[1024];
    snprintf(key, sizeof key, "%" PRId64 " %" PRId64 " %" PRId64 " %p %p %zu %.400s%.400s",
             reported, expected, ordinal, (const void *)call, (const void *)cause,
             label ? strlen(label) : 0, label ? label : "", region ? region : "");
    dc_merged *entry = dc_merge(&records->job->findings, rule, others ? NULL : key, count,
                                (size_t)(process - records->job->processes.items));
    if (!entry->record)
        entry->record = json_incref(records->record);
}

static void take_instance(dc_records *records, dc_job_process *process)
{
    dc_job_instance instance;
    instance.type = number(records, "type", DC_TYPE_MAX);
    instance.instance = number(records, "instance", UINT32_MAX);
    instance.device = optional_number(records, "device", ORDINAL_MAX);
    instance.ordinal = optional_number(records, "ordinal", ORDINAL_MAX);
    instance.stream = optional_number(records, "stream", INT64_MAX);
    instance.kernels = number(records, "kernels", INT64_MAX);
    instance.fences = number(records, "fences", INT64_MAX);
    if (stands(records, 'i', instance.type, instance.instance))
        *DC_APPEND(process->instances) = instance;
}

static void take_unchecked(dc_records *records, dc_job_process *process)
{
    dc_rule rule;
    const char *reason = text(records, "reason");
    if (dc_rule_find(text(records, "rule"), &rule) == DC_OK && !records->bad_key)
        dc_merge(&records->job->limits, rule, reason, 1,
                 (size_t)(process - records->job->processes.items));
}

static void take_totals(dc_records *records, dc_job_process *process)
{
    if (records->has_totals)
        return;
    dc_job_totals totals;
    totals.events = number(records, "events", INT64_MAX);
    totals.kernels = number(records, "kernels", INT64_MAX);
    totals.fences = number(records, "fences", INT64_MAX);
    totals.witnessed = number(records, "witnessed", INT64_MAX);
    totals.launches = number(records, "launches", INT64_MAX);
    totals.outside = number(records, "outside", INT64_MAX);
    read_numbers(records, "types", DC_TYPE_MAX, &process->types);
    read_numbers(records, "used", ORDINAL_MAX, &process->used);
    process->entered_region = flag(records, "entered_region");
    records->has_totals = !records->bad_key;
    if (records->has_totals)
        process->totals = totals;
}

static void take_placement(dc_records *records, dc_job_process *process)
{
    if (process->has_placement)
        return;
    process->has_placement = true;
    process->launch = kept_text(records, "launch");
    process->started = optional_number(records, "time", INT64_MAX);
    process->cpus = kept_text(records, "cpus");
    read_texts(records, "variables", &process->variables);
    read_texts(records, "flags", &process->flags);
    process->has_lost_flags = flag(records, "flags_lost");
}

static void take_gpus(dc_records *records, dc_job_process *process)
{
    if (records->has_gpus)
        return;
    records->has_gpus = true;
    process->gpu_type = (uint32_t)number(records, "type", DC_TYPE_MAX);
    process->node_gpus = optional_number(records, "on_node", LIST_MAX);
    process->why_no_gpus = kept_text(records, "why_none");
    size_t i;
    json_t *item;
    const json_t *items = list(records, "visible");
    json_array_foreach (items, i, item) {
        records->record = item;
        dc_job_gpu *gpu = &DC_APPEND(process->gpus)->gpu;
        gpu->uuid = dc_job_keep(records->job, text(records, "uuid"));
        gpu->pci = dc_job_keep(records->job, text(records, "pci"));
        gpu->name = kept_text(records, "name");
        gpu->cpus = kept_text(records, "cpus");
        gpu->package_cpus = kept_text(records, "package_cpus");
    }
    if (records->bad_key)
        process->gpus.count = 0;
}

static void take_contexts(dc_records *records, dc_job_process *process)
{
    if (process->ended != DC_NONE)
        return;
    process->ended = optional_number(records, "time", INT64_MAX);
    read_numbers(records, "ordinals", ORDINAL_MAX, &records->contexts);
}

static void take_end(dc_records *records, dc_job_process *process)
{
    (void)records;
    process->has_end = true;
}

/* Two files have been joined, or one has been written twice. */
static void take_second_process(dc_records *records, dc_job_process *process)
{
    (void)process;
    demand(records, "record", false);
}

bool dc_records_take(dc_records *records, json_t *record)
{
    static const struct {
        const char *name;
        void (*take)(dc_records *, dc_job_process *);
    } kinds[] = {{"finding", take_finding},     {"instance", take_instance},
                 {"totals", take_totals},       {"kokkos", take_kokkos},
                 {"placement", take_placement}, {"gpus", take_gpus},
                 {"contexts", take_contexts},   {"end", take_end},
                 {"unchecked", take_unchecked}, {"process", take_second_process}};
    records->record = record;
    records->bad_key = NULL;
    const char *name = text(records, "record");
    for (size_t i = 0; i < DC_COUNT(kinds); i++)
        if (!strcmp(name, kinds[i].name))
            kinds[i].take(records, process_of(records));
    return !records->bad_key;
}

bool dc_records_open(dc_records *records, const char *file, json_t *record)
{
    records->record = record;
    dc_job_process process = {.file = dc_job_keep(records->job, file),
                              .started = DC_NONE,
                              .ended = DC_NONE,
                              .node_gpus = DC_NONE};
    demand(records, "record", !strcmp(text(records, "record"), "process"));
    demand(records, "format", number(records, "format", INT64_MAX) == 1);
    process.host = dc_job_keep(records->job, text(records, "host"));
    process.pid = number(records, "pid", INT64_MAX);
    records->interface_version = number(records, "interface", INT64_MAX);
    process.witness = dc_job_keep(records->job, text(records, "witness"));
    process.why_no_witness = kept_text(records, "why_no_witness");
    process.is_virtual = flag(records, "virtual");
    process.is_forked = flag(records, "forked");
    const json_t *forbid = json_object_get(record, "forbid_default_instance");
    process.forbids_default = json_is_true(forbid) || json_is_string(forbid);
    process.forbidden_region = dc_job_keep(records->job, json_string_value(forbid));
    if (records->bad_key)
        return false;
    *DC_APPEND(records->job->processes) = process;
    records->seen = json_object();
    return true;
}

static int compare_instances(const void *first, const void *second)
{
    const dc_job_instance *a = first, *b = second;
    return a->type != b->type ? DC_COMPARE(b->type, a->type) : DC_COMPARE(a->instance, b->instance);
}

void dc_records_close(dc_records *records)
{
    dc_job_process *process = process_of(records);
    process->release = dc_release_detect((uint64_t)records->interface_version, process->version);
    DC_SORT(process->instances, compare_instances);
    dc_process settings = dc_settings_of(process);
    dc_ranks ranks = dc_launcher_ranks(&settings);
    process->rank = ranks.world_rank;
    process->size = ranks.world_size;
    process->local_rank = ranks.local_rank;
    /* The numbers that another backend, such as SYCL, states are not this runtime's ordinals. */
    bool are_ordinals =
        process->totals.launches > 0 || dc_numbers_have(&process->types, process->gpu_type);
    DC_EACH (ordinal, process->used)
        if (are_ordinals && (size_t)*ordinal < process->gpus.count)
            process->gpus.items[*ordinal].is_used = true;
    DC_EACH (ordinal, records->contexts)
        if ((size_t)*ordinal < process->gpus.count)
            process->gpus.items[*ordinal].has_context = true;
    free(records->contexts.items);
    json_decref(records->seen);
}
