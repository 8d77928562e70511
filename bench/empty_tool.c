/* The baseline: a tool whose kernel callbacks only return. */
#include "src/tool/abi.h"

#define IGNORE(kind)                                                                               \
    void kokkosp_begin_parallel_##kind(const char *label, uint32_t devid, uint64_t *id)            \
    {                                                                                              \
        (void)label, (void)devid, (void)id;                                                        \
    }                                                                                              \
    void kokkosp_end_parallel_##kind(uint64_t id)                                                  \
    {                                                                                              \
        (void)id;                                                                                  \
    }

IGNORE(for)
IGNORE(reduce)
IGNORE(scan)

void kokkosp_request_tool_settings(uint32_t count, dc_tool_settings *settings)
{
    (void)count;
    settings->requires_global_fencing = false;
}
