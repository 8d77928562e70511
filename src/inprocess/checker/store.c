#include "src/inprocess/checker/store.h"

#include <sys/utsname.h>
#include <unistd.h>

#include "src/base/wording/finding.h"
#include "src/inprocess/checker/placement.h"
#include "src/inprocess/checker/record.h"

static dc_record_file file;
static bool has_placement;

/* What the file says so far. */
static struct {
    uint64_t finding_counts[DC_ID_RULE_COUNT][DC_FINDINGS_PER_RULE + 1];
    uint32_t instances;
    bool limits[DC_ID_RULE_COUNT];
    dc_totals totals;
} written;

static const char *or_null(const char *text)
{
    return *text ? text : NULL;
}

static int64_t stream_or_none(uint64_t stream)
{
    return stream ? (int64_t)(stream & INT64_MAX) : DC_NONE;
}

void dc_store_begin(const dc_checked_process *process)
{
    const dc_checker_settings *settings = &process->settings;
    struct utsname system = {0};
    uname(&system);
    memset(&written, 0, sizeof written);
    dc_record_create(&file, settings->out, system.nodename);

    dc_record_begin(&file, "process");
    dc_record_count(&file, "format", 1);
    dc_record_text(&file, "job", or_null(settings->job));
    dc_record_text(&file, "host", system.nodename);
    dc_record_count(&file, "pid", (uint64_t)getpid());
    dc_record_count(&file, "interface", process->interface_version);
    dc_record_text(&file, "witness", process->witness.name);
    if (!strcmp(process->witness.name, "none"))
        dc_record_text(&file, "why_no_witness", process->witness.why_not);
    dc_record_flag(&file, "virtual", process->witness.is_virtual);
    dc_record_flag(&file, "repair", settings->repair);
    if (*settings->forbidden_region)
        dc_record_text(&file, "forbid_default_instance", settings->forbidden_region);
    else
        dc_record_flag(&file, "forbid_default_instance", settings->forbid_default_instance);
    dc_record_flag(&file, "forked", process->forked);
    dc_record_end(&file);
    has_placement = !process->forked; /* a forked child must not call the GPU runtime */
    if (has_placement)
        dc_placement_record_start(&file);
    dc_store_version(process);
}

void dc_store_version(const dc_checked_process *process)
{
    if (*process->kokkos_version) {
        dc_record_begin(&file, "kokkos");
        dc_record_text(&file, "version", process->kokkos_version);
        dc_record_end(&file);
    }
    dc_record_flush(&file);
}

static void write_finding(const dc_finding *finding, uint32_t index)
{
    bool others = index == DC_FINDINGS_PER_RULE;
    dc_record_begin(&file, "finding");
    dc_record_text(&file, "rule", dc_rules[finding->rule].id);
    dc_record_count(&file, "index", index);
    dc_record_count(&file, "count", finding->count);
    dc_record_text(&file, "call", dc_call_names[finding->call]);
    dc_record_text(&file, "label", others ? "" : finding->label.text);
    dc_record_text(&file, "region", others ? NULL : or_null(finding->region.text));
    dc_record_count(&file, "reported", finding->reported);
    dc_record_maybe(&file, "expected", finding->expected);
    dc_record_maybe(&file, "ordinal", finding->ordinal);
    dc_record_maybe(&file, "stream", stream_or_none(finding->stream));
    dc_record_maybe(&file, "expected_stream", stream_or_none(finding->expected_stream));
    if (finding->pairing != DC_PAIRED)
        dc_record_text(&file, "cause", dc_pairing_names[finding->pairing]);
    if (others)
        dc_record_flag(&file, "others", true);
    dc_record_end(&file);
}

static void write_findings(const dc_findings *findings, bool at_end)
{
    for (dc_rule rule = 0; rule < DC_ID_RULE_COUNT; rule++) {
        for (uint32_t i = 0; i < findings->count[rule]; i++) {
            uint64_t count = findings->of[rule][i].count,
                     *stored = &written.finding_counts[rule][i];
            if (count >= 2 * *stored || (at_end && count != *stored)) {
                write_finding(&findings->of[rule][i], i);
                *stored = count;
            }
        }
    }
}

static void write_begun(const uint64_t begun[DC_CALL_COUNT])
{
    dc_record_count(&file, "kernels",
                    begun[DC_CALL_FOR] + begun[DC_CALL_REDUCE] + begun[DC_CALL_SCAN]);
    dc_record_count(&file, "fences", begun[DC_CALL_FENCE]);
}

static void write_instance(const dc_instance *instance)
{
    dc_record_begin(&file, "instance");
    dc_record_count(&file, "type", instance->type);
    dc_record_count(&file, "instance", instance->number);
    dc_record_maybe(&file, "device", instance->device);
    dc_record_maybe(&file, "ordinal", instance->ordinal);
    dc_record_maybe(&file, "stream", stream_or_none(instance->stream));
    write_begun(instance->begun);
    dc_record_end(&file);
}

const char *dc_store_limit(const dc_check *check, dc_rule rule)
{
    bool needs_instances = rule == DC_RULE_STREAM_MISMATCH || rule == DC_RULE_FENCE_WITHOUT_DEVICE;
    if (check->totals.too_many_open)
        return "more than 32,768 kernels and fences were open at once, and the rest went unseen";
    if (check->totals.too_many_instances && needs_instances)
        return "only the first 4,096 instances were followed";
    if (dc_rule_needs_witness(rule) && dc_witness_missed() > 0)
        return "the witness could not tell the device of some calls";
    return NULL;
}

static void write_unchecked(dc_rule rule, const char *reason)
{
    if (!reason || written.limits[rule])
        return;
    written.limits[rule] = true;
    dc_record_begin(&file, "unchecked");
    dc_record_text(&file, "rule", dc_rules[rule].id);
    dc_record_text(&file, "reason", reason);
    dc_record_end(&file);
}

static void write_set(const char *key, const bool *members, size_t count)
{
    dc_record_open(&file, key, '[');
    for (size_t i = 0; i < count; i++)
        if (members[i])
            dc_record_count(&file, NULL, i);
    dc_record_close(&file, ']');
}

static const bool *used_ordinals(const dc_totals *totals)
{
    return memchr(totals->worked, true, sizeof totals->worked) ? totals->worked : totals->stated;
}

static void write_totals(const dc_totals *totals)
{
    dc_record_begin(&file, "totals");
    dc_record_count(&file, "events", totals->events);
    write_begun(totals->begun);
    dc_record_count(&file, "witnessed", totals->witnessed);
    dc_record_count(&file, "launches", totals->launches);
    dc_record_count(&file, "outside", totals->outside);
    write_set("types", totals->types, sizeof totals->types);
    write_set("used", used_ordinals(totals), DC_ORDINALS_MAX);
    dc_record_flag(&file, "entered_region", totals->entered_forbidden_region);
    dc_record_end(&file);
    written.totals = *totals;
}

static bool totals_are_stale(const dc_totals *totals)
{
    return totals->events >= 2 * written.totals.events ||
           totals->entered_forbidden_region != written.totals.entered_forbidden_region ||
           memcmp(totals->types, written.totals.types, sizeof totals->types) ||
           memcmp(used_ordinals(totals), used_ordinals(&written.totals), DC_ORDINALS_MAX);
}

static void write_state(const dc_check *check, bool at_end)
{
    write_findings(&check->findings, at_end);
    for (uint32_t i = at_end ? 0 : written.instances; i < check->instance_count; i++)
        write_instance(&check->instances[i]);
    written.instances = check->instance_count;
    for (dc_rule rule = 0; rule < DC_ID_RULE_COUNT; rule++)
        write_unchecked(rule, dc_store_limit(check, rule));
    if (at_end || totals_are_stale(&check->totals))
        write_totals(&check->totals);
}

void dc_store_update(const dc_check *check)
{
    if (!file.usable)
        return;
    write_state(check, false);
    dc_record_flush(&file);
}

void dc_store_end(const dc_check *check, bool is_finalizing)
{
    if (!file.usable)
        return;
    write_state(check, true);
    if (has_placement)
        dc_placement_record_end(&file, is_finalizing);
    dc_record_begin(&file, "end");
    dc_record_end(&file);
    dc_record_flush(&file);
    file.usable = false;
}

uint64_t dc_store_next_due(void)
{
    return file.usable ? 2 * written.totals.events : UINT64_MAX;
}

void dc_store_disown(void)
{
    file.usable = false;
}
