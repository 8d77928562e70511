#ifndef DC_OPENACC_H
#define DC_OPENACC_H

#include "src/inprocess/runtime/runtime.h"

bool dc_openacc_count_devices(uint32_t *count, char why_not[DC_REASON_SIZE]);

#endif
