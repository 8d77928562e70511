/* Doing something on another thread and waiting for it, but not for ever. It is for calls that the
 * current thread must not make, such as the driver's inside a CUPTI callback, and for those that
 * may need a lock whose holder is waiting for this thread. Thread-safe. */
#ifndef DC_ASIDE_H
#define DC_ASIDE_H

#include <stdbool.h>
#include <stddef.h>

/* Gives `task` a copy of `data`, and copies that back. False, with `data` untouched, if the task
 * could not start or has not ended in time. It may then still be running. */
bool dc_aside_run(void (*task)(void *data), void *data, size_t size, int milliseconds);

#endif
