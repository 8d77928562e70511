/* What the runtimes share that may work through another, as SYCL, OpenMP target and OpenACC do
 * through CUDA or HIP. Thread-safe. Internal. */
#ifndef DC_LAYERED_H
#define DC_LAYERED_H

#include "src/inprocess/runtime/runtime.h"

/* Between true and false, what this thread asks of a lower runtime is the upper one's work. */
void dc_layered_set_working(bool is_working);
bool dc_layered_is_working(void);

/* Whether some of the row's variables are not set, as when the checker was loaded by hand. If so,
 * it writes which. */
bool dc_layered_lacks_variables(uint32_t type, char why_not[DC_REASON_SIZE]);

#endif
