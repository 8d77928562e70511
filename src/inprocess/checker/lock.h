/* A lock for a few dozen instructions. A mutex would cost as much as what it guards. */
#ifndef DC_LOCK_H
#define DC_LOCK_H

#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <time.h>

typedef atomic_bool dc_lock;

static inline bool dc_lock_try(dc_lock *lock)
{
    return !atomic_exchange_explicit(lock, true, memory_order_acquire);
}

/* Sleeps after a while: the holder may be writing a file, or waiting for this very core. */
__attribute__((cold, noinline, unused)) static void dc_lock_wait(dc_lock *lock)
{
    int callers_errno = errno;
    for (unsigned tries = 0; atomic_load(lock) || !dc_lock_try(lock); tries++)
        if (tries >= 2000)
            nanosleep(&(struct timespec){.tv_nsec = 20000}, NULL);
    errno = callers_errno;
}

static inline void dc_lock_take(dc_lock *lock)
{
    if (!dc_lock_try(lock))
        dc_lock_wait(lock);
}

static inline void dc_lock_release(dc_lock *lock)
{
    atomic_store_explicit(lock, false, memory_order_release);
}

#endif
