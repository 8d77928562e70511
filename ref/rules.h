/* Every rule that a finding can name. The ids and the values are public and never change; a new
 * rule takes the next value, whatever its group. All pure. */
#ifndef DC_RULES_H
#define DC_RULES_H

#include <stdbool.h>

#include "status.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    DC_RULE_DEVICE_MISMATCH = 0,
    DC_RULE_TYPE_MISMATCH = 1,
    DC_RULE_STREAM_MISMATCH = 2,
    DC_RULE_FIELD_OVERFLOW = 3,
    DC_RULE_UNPAIRED_EVENT = 4,
    DC_RULE_DEFAULT_INSTANCE = 5,
    DC_RULE_FENCE_WITHOUT_DEVICE = 6,
    DC_RULE_KERNEL_WITHOUT_DEVICE = 7,
    DC_RULE_TYPE_IN_DEVICE_FIELD = 8,
    DC_RULE_GPU_SHARED = 9,
    DC_RULE_ASSIGNMENT_MISMATCH = 10,
    DC_RULE_ASSIGNMENT_ABORTS = 11,
    DC_RULE_FAR_GPU = 12,
    DC_RULE_STRAY_CONTEXT = 13,
    DC_RULE_LOCAL_RANK_UNKNOWN = 14,
    DC_RULE_LOCAL_RANK_CONFLICT = 15,
    DC_RULE_SETTING_MISREAD = 16,
    DC_RULE_TOOL_CRASH = 17,
    DC_RULE_TOOL_HANG = 18,
    DC_RULE_TOOL_EXPORTS = 19,
    DC_RULE_TOOL_LEAK = 20,
    DC_RULE_TOOL_RACE = 21,
    DC_RULE_TOOL_CHANGES_HOST = 22,
    DC_RULE_TOOL_MISDECODES = 23,
    DC_RULE_TOOL_BAD_OUTPUT = 24,
    DC_RULE_CHAIN_DROPS_EVENT = 25,
    DC_RULE_CHAIN_UNPAIRED = 26,
    DC_RULE_FOREIGN_MEMORY = 27,
    DC_RULE_INSTANCE_IGNORED = 28,
    DC_RULE_UNREPORTED_WORK = 29,
    DC_RULE_OUTSIDE_ALLOCATION = 30,
    DC_RULE_GPU_IDLE = 31,
    DC_RULE_GPU_UNUSED = 32,
    DC_RULE_GPU_CONTENDED = 33,
    DC_RULE_CPUS_SHARED = 34,
    DC_RULE_FAR_CPUS = 35,
    DC_RULE_LIMIT,     /* how many there are, and "no rule"; it grows from release to release */
    DC_RULE_COUNT = 27 /* how many 1.0.0 had */
} dc_rule;

/* These divide only the rules of 1.0.0. A rule's row has its group. */
#define DC_FIRST_PLACEMENT_RULE DC_RULE_GPU_SHARED
#define DC_FIRST_TOOL_RULE DC_RULE_TOOL_CRASH

typedef enum {
    DC_WARNING = 0,
    DC_ERROR = 1,
    DC_ADVICE = 2, /* about speed; it changes no verdict */
    DC_SEVERITY_LIMIT
} dc_severity;

/* Who raises a rule. */
typedef enum {
    DC_GROUP_CALLS = 0,     /* the checker, inside a process */
    DC_GROUP_PLACEMENT = 1, /* the judge of a node */
    DC_GROUP_TOOL = 2,      /* `devcheck conform` */
    DC_GROUP_TOUR = 3,      /* the tour of Kokkos's operations */
} dc_rule_group;

/* What must be known of a process before a rule's silence means anything. */
typedef enum {
    DC_NEEDS_KOKKOS = 1 << 0,         /* without Kokkos the rule does not apply at all */
    DC_NEEDS_OPT_IN = 1 << 1,         /* nor without the option that turns it on */
    DC_NEEDS_WITNESS = 1 << 2,        /* what the runtime did inside kernels */
    DC_NEEDS_TYPE_IN_ID = 1 << 3,     /* ids that state a backend */
    DC_NEEDS_INSTANCES = 1 << 4,      /* ids that number instances, and fences */
    DC_NEEDS_DEVICE_IN_ID = 1 << 5,   /* ids that state a device */
    DC_NEEDS_NONZERO_DEVICE = 1 << 6, /* a fence on a device other than 0 */
    DC_NEEDS_MEMORY = 1 << 7,         /* allocations and the arguments of launches */
    DC_NEEDS_GPU_WORK = 1 << 8,       /* any work on a GPU */
    DC_NEEDS_GPU_LIST = 1 << 9,       /* the GPUs that the process sees */
    DC_NEEDS_GPU_IDENTITY = 1 << 10,  /* which physical GPU it used */
    DC_NEEDS_SETTINGS = 1 << 11,      /* its variables and flags */
    DC_NEEDS_SELECTION = 1 << 12,     /* the device that those select */
    DC_NEEDS_CONTEXTS = 1 << 13,      /* the devices on which it holds a context */
    DC_NEEDS_CPUS = 1 << 14,          /* where its threads may run */
    DC_NEEDS_LOCALITY = 1 << 15,      /* the CPUs beside its GPU */
    DC_NEEDS_ALLOCATION = 1 << 16,    /* the GPUs that the scheduler gave the job */
    DC_NEEDS_OUTSIDERS = 1 << 17,     /* the other processes on its GPU */
    DC_NEEDS_REAL_RUN = 1 << 18,      /* a prediction cannot tell */
    DC_NEEDS_CHAIN = 1 << 19,         /* a tool that loads the next one */
    DC_NEEDS_STREAM_WAIT = 1 << 20,   /* a fence that waited while its instance had a stream */
    DC_NEEDS_PEERS = 1 << 21,         /* a second process on a GPU */
    DC_NEEDS_WHOLE_LAUNCH = 1 << 22,  /* the other ranks of its launch */
} dc_rule_need;

typedef struct {
    const char *id;
    dc_severity severity;
    const char *fires_when;
    const char *remedy;
    dc_rule_group group;
    unsigned needs; /* dc_rule_need bits */
} dc_rule_info;

extern const dc_rule_info dc_rules[DC_RULE_LIMIT];

DC_MUST_USE dc_status dc_rule_find(const char *id, dc_rule *out);

/* Whether a rule about calls can be checked only against what the GPU runtime did. */
bool dc_rule_needs_witness(dc_rule rule);

#ifdef __cplusplus
}
#endif
#endif
