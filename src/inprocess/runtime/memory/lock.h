/* The lock of what is known about memory. Its holder may never let go: a signal handler may have
 * interrupted it, or a fork left it behind. Then taking it fails, from that moment on. */
#ifndef DC_MEMORY_LOCK_H
#define DC_MEMORY_LOCK_H

#include <stdbool.h>

bool dc_memory_lock(void);
void dc_memory_unlock(void);

/* From now on nothing is known, since an allocation or a free could not be noted. */
void dc_memory_give_up(void);
bool dc_memory_is_known(void);

#endif
