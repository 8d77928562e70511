/* How the rest of devcheck learns of libdevcheck_virtual.so, which is preloaded or absent. */
#ifndef DC_VIRTUAL_H
#define DC_VIRTUAL_H

#include <stdbool.h>
#include <stdint.h>

#define DC_VIRTUAL_LIBRARY "libdevcheck_virtual.so"
#define DC_VIRTUAL_VARIABLE "DEVCHECK_VIRTUAL_GPUS"
#define DC_VIRTUAL_GPUS_MAX 128

/* The ordinal of the virtual device that a CUcontext stands for, or -1. */
typedef int dc_virtual_ordinal_of(const void *context);

/* What the library exports beside the calls that it interposes. */
bool devcheck_virtual_enabled(void);
bool devcheck_virtual_reached(void);
dc_virtual_ordinal_of devcheck_virtual_ordinal_of;

/* A handle for dlsym(), if the library is preloaded and was given a number of GPUs. */
void *dc_virtual_library(void);

/* Whether the program's own runtime calls have come through it. They do not if the runtime is
 * linked statically, or is not CUDA's. */
bool dc_virtual_in_effect(void);

/* The same, for the runtime of one Kokkos backend. */
bool dc_virtual_stands_for(uint32_t type);

/* -1 also where there are no virtual GPUs. It does not call the driver. */
int dc_virtual_ordinal(const void *context);

#endif
