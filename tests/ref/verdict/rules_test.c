#include <criterion/criterion.h>

#include "ref/rules.h"

/* Users' scripts name these, so the list may grow but never change. */
#define RULE(code, id, severity, needs_witness)                                                    \
    {                                                                                              \
        id, DC_RULE_##code, DC_##severity, needs_witness                                           \
    }
static const struct {
    const char *id;
    dc_rule rule;
    dc_severity severity;
    bool needs_witness;
} published[] = {
    RULE(DEVICE_MISMATCH, "device-mismatch", ERROR, true),
    RULE(TYPE_MISMATCH, "type-mismatch", ERROR, true),
    RULE(STREAM_MISMATCH, "stream-mismatch", ERROR, true),
    RULE(FIELD_OVERFLOW, "field-overflow", ERROR, false),
    RULE(UNPAIRED_EVENT, "unpaired-event", ERROR, false),
    RULE(DEFAULT_INSTANCE, "default-instance", ERROR, false),
    RULE(FENCE_WITHOUT_DEVICE, "fence-without-device", WARNING, false),
    RULE(KERNEL_WITHOUT_DEVICE, "kernel-without-device", WARNING, true),
    RULE(TYPE_IN_DEVICE_FIELD, "type-in-device-field", WARNING, false),
    RULE(GPU_SHARED, "gpu-shared", ERROR, false),
    RULE(ASSIGNMENT_MISMATCH, "assignment-mismatch", ERROR, false),
    RULE(ASSIGNMENT_ABORTS, "assignment-aborts", ERROR, false),
    RULE(FAR_GPU, "far-gpu", WARNING, false),
    RULE(STRAY_CONTEXT, "stray-context", WARNING, false),
    RULE(LOCAL_RANK_UNKNOWN, "local-rank-unknown", WARNING, false),
    RULE(LOCAL_RANK_CONFLICT, "local-rank-conflict", WARNING, false),
    RULE(SETTING_MISREAD, "setting-misread", WARNING, false),
    RULE(TOOL_CRASH, "tool-crash", ERROR, false),
    RULE(TOOL_HANG, "tool-hang", ERROR, false),
    RULE(TOOL_EXPORTS, "tool-exports", ERROR, false),
    RULE(TOOL_LEAK, "tool-leak", ERROR, false),
    RULE(TOOL_RACE, "tool-race", ERROR, false),
    RULE(TOOL_CHANGES_HOST, "tool-changes-host", ERROR, false),
    RULE(TOOL_MISDECODES, "tool-misdecodes", ERROR, false),
    RULE(TOOL_BAD_OUTPUT, "tool-bad-output", ERROR, false),
    RULE(CHAIN_DROPS_EVENT, "chain-drops-event", ERROR, false),
    RULE(CHAIN_UNPAIRED, "chain-unpaired", ERROR, false),
    RULE(FOREIGN_MEMORY, "foreign-memory", ERROR, true),
    RULE(INSTANCE_IGNORED, "instance-ignored", WARNING, true),
    RULE(UNREPORTED_WORK, "unreported-work", WARNING, true),
    RULE(OUTSIDE_ALLOCATION, "outside-allocation", WARNING, false),
    RULE(GPU_IDLE, "gpu-idle", ADVICE, false),
    RULE(GPU_UNUSED, "gpu-unused", ADVICE, false),
    RULE(GPU_CONTENDED, "gpu-contended", ADVICE, false),
    RULE(CPUS_SHARED, "cpus-shared", ADVICE, false),
    RULE(FAR_CPUS, "far-cpus", ADVICE, false),
};

Test(rules, keep_their_ids_and_severities)
{
    cr_expect_eq(DC_COUNT(published), DC_RULE_LIMIT);
    for (size_t i = 0; i < DC_COUNT(published); i++) {
        const char *id = published[i].id;
        dc_rule rule = DC_RULE_LIMIT;
        cr_assert(dc_rule_find(id, &rule) == DC_OK && rule == published[i].rule, "%s", id);
        cr_expect_eq(rule, i, "%s has moved", id);
        cr_expect_eq(dc_rules[rule].severity, published[i].severity, "%s", id);
        cr_expect_eq(dc_rule_needs_witness(rule), published[i].needs_witness, "%s", id);
        cr_expect(*dc_rules[rule].fires_when && *dc_rules[rule].remedy, "%s", id);
    }
}

Test(rules, are_found_only_by_their_whole_id)
{
    dc_rule rule = DC_RULE_LIMIT;
    cr_expect_eq(dc_rule_find("device", &rule), DC_ERR_UNKNOWN);
    cr_expect_eq(dc_rule_find("", &rule), DC_ERR_UNKNOWN);
    cr_expect_eq(rule, DC_RULE_LIMIT);
}
