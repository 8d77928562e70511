/* A tool that prints what it is told. Its kernel ids start above 2^63. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "src/tool/abi.h"

static uint64_t next_id = 0xF000000000000000u;

#define RECORD(kind)                                                                               \
    void kokkosp_begin_##kind(const char *label, uint32_t devid, uint64_t *id)                     \
    {                                                                                              \
        printf("begin " #kind " %s %#x\n", label, devid);                                          \
        *id = next_id++;                                                                           \
    }                                                                                              \
    void kokkosp_end_##kind(uint64_t id)                                                           \
    {                                                                                              \
        printf("end " #kind " %#" PRIx64 "\n", id);                                                \
    }

RECORD(parallel_for)
RECORD(parallel_reduce)
RECORD(fence)

void kokkosp_init_library(int load_sequence, uint64_t version, uint32_t count, void *devices)
{
    (void)count, (void)devices;
    printf("init %d %" PRIu64 "\n", load_sequence, version);
}

void kokkosp_request_tool_settings(uint32_t count, dc_tool_settings *settings)
{
    (void)count;
    settings->requires_global_fencing = getenv("RECORDER_WANTS_FENCES");
}

void kokkosp_provide_tool_programming_interface(uint32_t count, dc_tool_interface interface)
{
    printf("interface %u %s\n", count, interface.fence ? "with a fence" : "empty");
}

void kokkosp_push_profile_region(const char *label)
{
    printf("region %s\n", label);
}

void kokkosp_allocate_data(dc_space space, const char *label, const void *data, uint64_t size)
{
    (void)data;
    printf("allocate %s %s %" PRIu64 "\n", space.name, label, size);
}

void kokkosp_finalize_library(void)
{
    puts("finalize");
}
