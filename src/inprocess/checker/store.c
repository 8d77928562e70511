#include "src/inprocess/checker/store.h"

#include "src/base/wording/finding.h"

/* What the file says so far. */
static struct {
    uint64_t finding_counts[DC_RULE_LIMIT][DC_FINDINGS_PER_RULE + 1];
    uint32_t instances;
    const char *limits[DC_RULE_LIMIT];
    bool has_totals;
    dc_totals totals;
    struct {
        uint64_t first_work; /* its time, or 0 */
        bool has_home, worked[DC_ORDINALS_MAX], has_memory[DC_ORDINALS_MAX];
    } runtimes[DC_RUNTIME_TYPES];
} written;

void dc_store_reset(void)
{
    memset(&written, 0, sizeof written);
}

static int64_t none_if_0(uint64_t number)
{
    return number ? (int64_t)(number & INT64_MAX) : DC_NONE;
}

static bool has_any(const bool set[DC_ORDINALS_MAX])
{
    return memchr(set, true, DC_ORDINALS_MAX) != NULL;
}

void dc_store_kokkos(dc_records *records, const dc_check *check, uint64_t interface_version,
                     const char *version)
{
    dc_record_begin(records, "kokkos");
    dc_record_word(records, "version", version);
    dc_record_count(records, "interface", interface_version);
    dc_record_count(records, "starts", check->kokkos_starts);
    dc_record_end(records);
}

static void write_finding(dc_records *records, const dc_finding *finding, uint32_t index)
{
    bool others = index == DC_FINDINGS_PER_RULE;
    dc_record_begin(records, "finding");
    dc_record_text(records, "rule", dc_rules[finding->rule].id);
    dc_record_count(records, "index", index);
    dc_record_count(records, "count", finding->count);
    dc_record_text(records, "call", dc_call_names[finding->call]);
    dc_record_text(records, "label", others ? "" : finding->label.text);
    dc_record_word(records, "region", others ? NULL : finding->region.text);
    dc_record_count(records, "reported", finding->reported);
    dc_record_maybe(records, "expected", finding->expected);
    dc_record_maybe(records, "ordinal", finding->ordinal);
    dc_record_maybe(records, "stream", none_if_0(finding->stream));
    dc_record_maybe(records, "expected_stream", none_if_0(finding->expected_stream));
    dc_record_maybe(records, "site", others ? DC_NONE : none_if_0(finding->site));
    if (finding->pairing != DC_PAIRED)
        dc_record_text(records, "cause", dc_pairing_names[finding->pairing]);
    if (finding->rule == DC_RULE_FOREIGN_MEMORY) {
        dc_record_count(records, "type", finding->type);
        dc_record_count(records, "owner", finding->owner);
    }
    if (finding->rule == DC_RULE_FOREIGN_MEMORY || finding->call == DC_CALL_DEEP_COPY)
        dc_record_word(records, "view", others ? NULL : finding->view.text);
    if (others)
        dc_record_flag(records, "others", true);
    dc_record_end(records);
}

static void write_findings(dc_records *records, const dc_findings *findings, bool at_end)
{
    for (dc_rule rule = 0; rule < DC_RULE_LIMIT; rule++) {
        for (uint32_t i = 0; i < findings->count[rule]; i++) {
            uint64_t count = findings->of[rule][i].count;
            uint64_t *stored = &written.finding_counts[rule][i];
            bool has_passed_power_of_2 = (count & ~*stored) > *stored;
            if (has_passed_power_of_2 || (at_end && count != *stored)) {
                write_finding(records, &findings->of[rule][i], i);
                *stored = count;
            }
        }
    }
}

static void write_begun(dc_records *records, const uint64_t begun[DC_CALL_COUNT])
{
    dc_record_count(records, "kernels",
                    begun[DC_CALL_FOR] + begun[DC_CALL_REDUCE] + begun[DC_CALL_SCAN]);
    dc_record_count(records, "fences", begun[DC_CALL_FENCE]);
}

static void write_instance(dc_records *records, const dc_instance *instance)
{
    dc_record_begin(records, "instance");
    dc_record_count(records, "type", instance->type);
    dc_record_count(records, "instance", instance->number);
    dc_record_maybe(records, "device", instance->device);
    dc_record_maybe(records, "ordinal", instance->ordinal);
    dc_record_maybe(records, "stream", none_if_0(instance->stream));
    write_begun(records, instance->begun);
    dc_record_end(records);
}

void dc_store_unchecked(dc_records *records, dc_rule rule, const char *reason)
{
    if (!reason || written.limits[rule] == reason)
        return;
    written.limits[rule] = reason;
    dc_record_begin(records, "unchecked");
    dc_record_text(records, "rule", dc_rules[rule].id);
    dc_record_text(records, "reason", reason);
    dc_record_end(records);
}

void dc_store_regions(dc_records *records, const char *key, const dc_check_options *options,
                      const dc_totals *totals)
{
    dc_record_open(records, key, '[');
    if (options->forbidden_region && (!totals || totals->entered_named_region))
        dc_record_text(records, NULL, options->forbidden_region);
    for (uint32_t i = 0; i < options->forbidden_pattern_count; i++)
        if (!totals || totals->entered_patterns[i])
            dc_record_text(records, NULL, options->forbidden_patterns[i]);
    dc_record_close(records, ']');
}

static void write_work(dc_records *records, uint32_t type, const dc_runtime_work *runtime)
{
    if (written.runtimes[type].first_work == 0 && has_any(runtime->worked))
        written.runtimes[type].first_work = dc_record_now();
    written.runtimes[type].has_home = runtime->home != DC_NONE;
    memcpy(written.runtimes[type].worked, runtime->worked, DC_ORDINALS_MAX);
    memcpy(written.runtimes[type].has_memory, runtime->has_memory, DC_ORDINALS_MAX);
    dc_record_begin(records, "work");
    dc_record_count(records, "type", type);
    dc_record_maybe(records, "time", none_if_0(written.runtimes[type].first_work));
    dc_record_set(records, "used", runtime->worked, DC_ORDINALS_MAX);
    dc_record_open(records, "launches", '[');
    for (uint32_t ordinal = 0; ordinal < DC_ORDINALS_MAX; ordinal++)
        if (runtime->worked[ordinal])
            dc_record_count(records, NULL, runtime->launches[ordinal]);
    dc_record_close(records, ']');
    dc_record_maybe(records, "home", runtime->home);
    dc_record_set(records, "memory", runtime->has_memory, DC_ORDINALS_MAX);
    dc_record_end(records);
}

static bool has_work_news(uint32_t type, const dc_runtime_work *runtime)
{
    return written.runtimes[type].has_home != (runtime->home != DC_NONE) ||
           memcmp(written.runtimes[type].worked, runtime->worked, DC_ORDINALS_MAX) != 0 ||
           memcmp(written.runtimes[type].has_memory, runtime->has_memory, DC_ORDINALS_MAX) != 0;
}

static void write_totals(dc_records *records, const dc_check *check)
{
    const dc_totals *totals = &check->totals;
    dc_record_begin(records, "totals");
    dc_record_count(records, "events", totals->events);
    write_begun(records, totals->begun);
    dc_record_count(records, "witnessed", totals->witnessed);
    dc_record_count(records, "launches", totals->launches);
    dc_record_count(records, "outside", totals->outside);
    dc_record_set(records, "types", totals->types, sizeof totals->types);
    dc_record_set(records, "used", has_any(totals->worked) ? totals->worked : totals->stated,
                  DC_ORDINALS_MAX);
    dc_record_flag(records, "entered_region", totals->entered_forbidden_region);
    dc_store_regions(records, "entered_regions", &check->options, totals);
    dc_record_set(records, "witnessed_types", totals->witnessed_types, DC_RUNTIME_TYPES);
    dc_record_flag(records, "compared_streams", totals->compared_streams);
    dc_record_flag(records, "fenced_off_device_0", totals->fenced_off_device_0);
    dc_record_end(records);
    written.totals = *totals;
    written.has_totals = true;
}

/* The facts of the totals stand together, between its counts. */
static bool has_new_facts(const dc_totals *totals)
{
    size_t start = offsetof(dc_totals, types);
    size_t size = offsetof(dc_totals, numbers_shared) + sizeof(bool) - start;
    return memcmp((const char *)totals + start, (const char *)&written.totals + start, size) != 0;
}

uint64_t dc_store_next_due(void)
{
    return written.has_totals ? UINT64_C(2) << (63 - __builtin_clzll(written.totals.events | 1))
                              : 0;
}

void dc_store_update(dc_records *records, const dc_check *check, bool at_end)
{
    bool are_counts_due = at_end || check->totals.events >= dc_store_next_due();
    write_findings(records, &check->findings, at_end);
    for (uint32_t i = at_end ? 0 : written.instances; i < check->instance_count; i++)
        write_instance(records, &check->instances[i]);
    written.instances = check->instance_count;
    for (dc_rule rule = 0; rule < DC_RULE_LIMIT; rule++)
        if (dc_rules[rule].group == DC_GROUP_CALLS)
            dc_store_unchecked(records, rule, dc_check_limit(check, rule));
    for (uint32_t type = 0; type < DC_RUNTIME_TYPES; type++) {
        const dc_runtime_work *runtime = &check->runtimes[type];
        if (has_work_news(type, runtime) || (are_counts_due && has_any(runtime->worked)))
            write_work(records, type, runtime);
    }
    if (are_counts_due || has_new_facts(&check->totals))
        write_totals(records, check);
}
