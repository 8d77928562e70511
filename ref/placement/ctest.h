/* The GPUs that CTest allots a test through RESOURCE_GROUPS. All pure. */
#ifndef DC_PLACEMENT_CTEST_H
#define DC_PLACEMENT_CTEST_H

#include "ref/process.h"

typedef struct {
    const char *entry; /* the variable that names it; NULL if there are not so many */
    int32_t ordinal;   /* its id; DC_NONE if that is no number */
} dc_ctest_gpu;

/* In the order of the groups. Their type is CTEST_KOKKOS_DEVICE_TYPE, or else "gpus" or "gpu". */
dc_ctest_gpu dc_ctest_gpu_at(const dc_process *process, uint32_t index);
uint32_t dc_ctest_gpu_count(const dc_process *process);

/* The entry CTEST_RESOURCE_GROUP_<group>_<TYPE>, or NULL. */
const char *dc_ctest_find_group(const dc_process *process, int32_t group, const char *type);

#endif
