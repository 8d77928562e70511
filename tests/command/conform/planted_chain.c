/* A sound tool that chains, until the variable PLANTED names a fault. */
#include <stdlib.h>
#include <string.h>

#include "src/inprocess/tool/chain.h"

static const char *fault = "";

static bool planted(const char *name)
{
    return !strcmp(fault, name);
}

void kokkosp_init_library(int load_sequence, uint64_t version, uint32_t count, void *devices)
{
    const char *named = getenv("PLANTED");
    fault = named ? named : "";
    dc_chain_open(load_sequence);
    if (planted("no-settings"))
        dc_next.request_tool_settings = NULL;
    if (planted("no-scan")) {
        dc_next.begin_parallel_scan = NULL;
        dc_next.end_parallel_scan = NULL;
    }
    if (planted("no-end"))
        dc_next.end_parallel_reduce = NULL;
    if (planted("no-begin"))
        dc_next.begin_parallel_reduce = NULL;
    if (planted("other-kind"))
        dc_next.end_parallel_reduce = dc_next.end_parallel_scan;
    dc_chain_start(version, count, devices);
}

void kokkosp_end_parallel_reduce(uint64_t id)
{
    DC_FORWARD(end_parallel_reduce, planted("narrow-id") ? (uint32_t)id : id);
}
