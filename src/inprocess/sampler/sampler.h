/* The kernel callbacks, and what start-up tells them. */
#ifndef DC_SAMPLER_H
#define DC_SAMPLER_H

#include "ref/sample.h"

/* Before any kernel. `chosen` is borrowed for good. */
void dc_sampler_prepare(const dc_sample_settings *chosen, bool wants_times);

/* Takes the kernel callbacks of the next tool from dc_next. */
void dc_sampler_connect(void);

/* Makes the next start the process's first, for tests that play many programs in one process. */
void dc_sampler_forget(void);

#endif
