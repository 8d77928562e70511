/* How many devices OpenMP would show a program. It shows only those that the program has code for.
 */
#ifndef DC_OPENMP_DEVICES_H
#define DC_OPENMP_DEVICES_H

#include "src/inprocess/runtime/runtime.h"

/* The node's GPUs if it has any, and otherwise the devices of LLVM's plugin for the host. */
bool dc_openmp_devices_count(uint32_t *count, char why_not[DC_REASON_SIZE]);

#endif
