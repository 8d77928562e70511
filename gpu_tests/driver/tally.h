/* Prints each check's outcome as a line, and counts them. */
#ifndef GPU_TESTS_TALLY_H
#define GPU_TESTS_TALLY_H

#include "gpu_tests/driver/child.h"
#include "src/command/verdict/verdict.h"

/* Returns `passed`. */
DC_PRINTF(2) bool tally(bool passed, const char *format, ...);

/* For a check that cannot be made here. It is no pass. */
DC_PRINTF(1) void tally_not_run(const char *format, ...);

/* Shows how a program ended and what it said, under the check that it failed. */
void tally_explain(const child *ended);

dc_exit tally_conclude(void);

#endif
