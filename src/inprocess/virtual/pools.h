/* Memory from a stream-ordered pool belongs to no context, so its device is kept here. Thread-safe.
 */
#ifndef DC_VIRTUAL_POOLS_H
#define DC_VIRTUAL_POOLS_H

#include <stddef.h>

/* Forgets whatever overlaps the range, which must have been freed since. */
void dc_pools_remember(const void *start, size_t size, int ordinal);

/* -1 if nothing is known of it. */
int dc_pools_owner(const void *pointer);

#endif
