/* A tool whose only fault is the name of one export. */
#include "src/tool/abi.h"

void kokkosp_end_paralel_scan(uint64_t id);

void kokkosp_begin_parallel_scan(const char *label, uint32_t devid, uint64_t *id)
{
    (void)label;
    *id = devid;
}

void kokkosp_end_paralel_scan(uint64_t id)
{
    (void)id;
}
