#include "src/command/conform/trace.h"

uint64_t dc_trace_raised(const dc_trace *trace, dc_callback callback)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < DC_LANES; i++)
        sum += trace->lanes[i].raised[callback];
    return sum;
}

uint64_t dc_trace_forwarded(const dc_trace *trace, dc_callback callback)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < DC_LANES; i++)
        sum += trace->lanes[i].forwarded[callback];
    return sum;
}
