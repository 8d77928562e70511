/* A user's own tool: prints the id of each parallel_for and fence. */
#include <stdio.h>

#include "src/tool/abi.h"

void kokkosp_begin_parallel_for(const char *label, uint32_t devid, uint64_t *handle)
{
    *handle = 0;
    printf("tool: for %s 0x%08x\n", label, devid);
}

void kokkosp_begin_fence(const char *label, uint32_t devid, uint64_t *handle)
{
    *handle = 0;
    printf("tool: fence %s 0x%08x\n", label, devid);
}
