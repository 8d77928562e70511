/* Raises callbacks as Kokkos does, through the real tool ABI: rightly, or with one planted defect.
 * Start and stop from one thread; the rest is thread-safe. */
#ifndef GPU_TESTS_CALLBACKS_H
#define GPU_TESTS_CALLBACKS_H

#include "ref/devid.h"
#include "ref/rules.h"

#ifdef __cplusplus
extern "C" {
#endif

#define NO_DEFECT DC_RULE_LIMIT

/* Loads the first tool in KOKKOS_TOOLS_LIBS, if any. A defect is named by the rule it breaks. */
void callbacks_start(dc_rule planted);
void callbacks_stop(void);

uint64_t begin_kernel(const char *label, dc_devid id);
void end_kernel(uint64_t handle);

/* Instance 0 makes it a global fence. */
uint64_t begin_fence(const char *label, dc_devid id);
void end_fence(uint64_t handle);

#ifdef __cplusplus
}
#endif
#endif
