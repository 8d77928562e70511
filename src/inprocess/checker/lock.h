/* A lock that knows its holder, so that a signal handler can tell that its own thread has it. It
 * is safe in a handler, keeps errno, and is no cancellation point. */
#ifndef DC_LOCK_H
#define DC_LOCK_H

#include <stdatomic.h>
#include <stdbool.h>

typedef struct {
    const void *_Atomic holder;
} dc_lock;

/* One step of waiting for another thread: it spins at first and then sleeps, since the other may
 * need this very core. False once `*steps`, which starts at 0, has come to some seconds: a handler
 * that never returns has then taken the other thread away. */
bool dc_lock_wait(unsigned *steps);

static inline bool dc_lock_try(dc_lock *lock, const void *holder)
{
    const void *nobody = 0;
    return atomic_compare_exchange_strong(&lock->holder, &nobody, holder);
}

static inline bool dc_lock_take(dc_lock *lock, const void *holder)
{
    for (unsigned steps = 0; lock->holder || !dc_lock_try(lock, holder);)
        if (!dc_lock_wait(&steps))
            return false;
    return true;
}

static inline void dc_lock_release(dc_lock *lock)
{
    atomic_store_explicit(&lock->holder, 0, memory_order_release);
}

#endif
