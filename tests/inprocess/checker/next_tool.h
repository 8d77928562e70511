/* A tool to put behind the checker. It exports what it has seen as `next_tool_state`. */
#ifndef DC_NEXT_TOOL_H
#define DC_NEXT_TOOL_H

#include <stdatomic.h>

#include "src/tool/abi.h"

#define NEXT_TOOL_ID_BASE 0xFEDCBA9800000000u

typedef struct {
#define COUNTER(name, parameters, arguments) atomic_ulong name;
    DC_CALLBACKS(COUNTER)
} next_tool_counts;

typedef struct {
    next_tool_counts calls;
    atomic_ullong open_ids; /* the sum of the ids that it gave, less those that came back */
    atomic_uint last_fence_devid, last_kernel_devid;
    int load_sequence;
    char last_space[64];
    uint64_t last_size;
    bool declines_fencing, fences_itself; /* set by the test */
} next_tool;

#endif
