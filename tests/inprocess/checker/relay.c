/* A chaining tool of the simplest kind: it opens the entry after its load sequence, whatever that
 * is, and passes on start-up, parallel_for and finalisation. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "src/inprocess/tool/table.h"

static dc_tool next;

void kokkosp_init_library(int load_sequence, uint64_t version, uint32_t count, void *devices)
{
    char list[16384], *rest = list;
    snprintf(list, sizeof list, "%s", getenv("KOKKOS_PROFILE_LIBRARY"));
    for (int i = 0; i <= load_sequence; i++)
        strsep(&rest, ";");
    dc_tool_bind(dlopen(strsep(&rest, ";"), RTLD_NOW | RTLD_GLOBAL), &next);
    next.init_library(load_sequence + 1, version, count, devices);
}

void kokkosp_begin_parallel_for(const char *label, uint32_t devid, uint64_t *id)
{
    next.begin_parallel_for(label, devid, id);
}

void kokkosp_end_parallel_for(uint64_t id)
{
    next.end_parallel_for(id);
}

void kokkosp_finalize_library(void)
{
    next.finalize_library();
}
