/* The state of the process that a tool is a guest in. For one thread. */
#ifndef DC_HOST_H
#define DC_HOST_H

#include <time.h>

#include "src/command/conform/trace.h"

/* Call before the tool is loaded. Seeds rand(). */
void dc_host_remember(void);

/* Marks the parts that differ now, and changes none of them. */
void dc_host_compare(bool changed[DC_HOST_PARTS]);

/* Bytes of private memory that are mapped and not free in the heap. A buffer that was set aside at
 * start-up counts in full from then on, so filling it does not look like growth. */
uint64_t dc_host_memory(void);

/* 0 if the clock cannot be read. Thread-safe. */
double dc_seconds(clockid_t clock);

#endif
