/* Every rule that a finding can name. The ids are public and never change. All pure. */
#ifndef DC_RULES_H
#define DC_RULES_H

#include <stdbool.h>

#include "status.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    /* The identifier. */
    DC_RULE_DEVICE_MISMATCH,
    DC_RULE_TYPE_MISMATCH,
    DC_RULE_STREAM_MISMATCH,
    DC_RULE_FIELD_OVERFLOW,
    DC_RULE_UNPAIRED_EVENT,
    DC_RULE_DEFAULT_INSTANCE,
    DC_RULE_FENCE_WITHOUT_DEVICE,
    DC_RULE_KERNEL_WITHOUT_DEVICE,
    DC_RULE_TYPE_IN_DEVICE_FIELD,
    /* Placement. */
    DC_RULE_GPU_SHARED,
    DC_RULE_ASSIGNMENT_MISMATCH,
    DC_RULE_ASSIGNMENT_ABORTS,
    DC_RULE_FAR_GPU,
    DC_RULE_STRAY_CONTEXT,
    DC_RULE_LOCAL_RANK_UNKNOWN,
    DC_RULE_LOCAL_RANK_CONFLICT,
    DC_RULE_SETTING_MISREAD,
    /* Tools. */
    DC_RULE_TOOL_CRASH,
    DC_RULE_TOOL_HANG,
    DC_RULE_TOOL_EXPORTS,
    DC_RULE_TOOL_LEAK,
    DC_RULE_TOOL_RACE,
    DC_RULE_TOOL_CHANGES_HOST,
    DC_RULE_TOOL_MISDECODES,
    DC_RULE_TOOL_BAD_OUTPUT,
    DC_RULE_CHAIN_DROPS_EVENT,
    DC_RULE_CHAIN_UNPAIRED,
    DC_RULE_COUNT
} dc_rule;

#define DC_FIRST_PLACEMENT_RULE DC_RULE_GPU_SHARED
#define DC_FIRST_TOOL_RULE DC_RULE_TOOL_CRASH

typedef enum {
    DC_WARNING,
    DC_ERROR
} dc_severity;

typedef struct {
    const char *id;
    dc_severity severity;
    const char *fires_when;
    const char *remedy;
} dc_rule_info;

extern const dc_rule_info dc_rules[DC_RULE_COUNT];

DC_MUST_USE dc_status dc_rule_find(const char *id, dc_rule *out);

/* Whether an identifier rule can be checked only against what the GPU runtime did. */
bool dc_rule_needs_witness(dc_rule rule);

#ifdef __cplusplus
}
#endif
#endif
