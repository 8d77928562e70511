/* What the checker keeps for each thread. It uses no thread-local storage: the static kind can make
 * the library fail to load, and the dynamic kind is allocated at first use, where glibc ends the
 * process if that fails. */
#ifndef DC_THREADS_H
#define DC_THREADS_H

#include <pthread.h>
#include <stdalign.h>

#include "src/inprocess/checker/fast.h"
#include "src/inprocess/checker/sampling.h"

#define DC_THREAD_PLACES 1024u

/* Its memory is never unmapped, since another thread may be reading `owner`. Its padding keeps
 * cache lines apart. */
typedef struct dc_checked_thread {
    _Atomic uintptr_t owner; /* its dc_threads_self(), or 0 */
    struct dc_checked_thread *next_free;
    dc_fast_thread fast;      /* aligned, and so apart from what others read */
    uint32_t number;          /* from 0, for the trace */
    unsigned next_tool_depth; /* calls of the next tool that it is inside */
    unsigned passed_through;  /* open callbacks whose handle is the next tool's own */
    dc_sampling sampling;
    dc_label regions[DC_REGION_NAMES];
} dc_checked_thread;

extern __attribute__((visibility("hidden")))
dc_checked_thread *_Atomic dc_thread_places[DC_THREAD_PLACES];

/* Differs between live threads. The builtin is one instruction, and no call. */
static inline uintptr_t dc_threads_self(void)
{
#if (defined(__x86_64__) || defined(__aarch64__)) && (__GNUC__ >= 11 || __clang_major__ >= 14)
    return (uintptr_t)__builtin_thread_pointer();
#else
    return (uintptr_t)pthread_self();
#endif
}

static inline dc_checked_thread *_Atomic *dc_threads_place(uintptr_t self)
{
    return &dc_thread_places[(uint32_t)self * 0x9E3779B1u >> 22];
}

/* The calling thread's; NULL if it has none, or another has its place in the table. */
static inline dc_checked_thread *dc_threads_find_quickly(void)
{
    uintptr_t self = dc_threads_self();
    dc_checked_thread *thread = atomic_load_explicit(dc_threads_place(self), memory_order_acquire);
    return thread && atomic_load_explicit(&thread->owner, memory_order_relaxed) == self ? thread
                                                                                        : NULL;
}

/* NULL only if it has none. */
dc_checked_thread *dc_threads_find(void);

/* Calls of the rest must not overlap. */

/* Makes the calling thread's; NULL if there is no memory. `on_exit` is called with it as the thread
 * ends, and is the same each time. */
dc_checked_thread *dc_threads_add(dc_fast *fast, void (*on_exit)(void *thread));

/* After dc_fast_settle(). */
void dc_threads_remove(dc_checked_thread *thread);

dc_checked_thread *dc_threads_of(dc_fast_thread *fast_thread);

#endif
