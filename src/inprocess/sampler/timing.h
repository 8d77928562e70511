/* Times a sample by the clock that suits its backend. All thread-safe, and all keep errno. */
#ifndef DC_TIMING_H
#define DC_TIMING_H

#include "src/inprocess/sampler/slots.h"

void dc_timing_begin(dc_sample_slot *slot);
void dc_timing_end(const dc_sample_slot *slot, bool is_fenced);

/* How the host's clock has been used on kernels that run on a device. */
typedef struct {
    bool fenced, unfenced;
} dc_timing_by_host;
dc_timing_by_host dc_timing_of_devices(void);

#endif
