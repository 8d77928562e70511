/* What the sampler uses in place of libc's locks and heap, so that a signal handler may enter it at
 * any point. All thread-safe, and all keep errno. */
#ifndef DC_GUEST_H
#define DC_GUEST_H

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

#include "src/base/text/terminal.h"

/* Its holder has all signals blocked, so no handler can wait for its own thread. */
typedef struct {
    pthread_mutex_t mutex;
    sigset_t holders_mask;
} dc_guest_mutex;

void dc_guest_mutex_lock(dc_guest_mutex *mutex);
void dc_guest_mutex_unlock(dc_guest_mutex *mutex);

/* The sampler's main lock, for what happens once per thread, page or label, and for the GPU's
 * records. Its holder calls no other library and does no I/O. It is free after a fork. */
void dc_guest_lock(void);
void dc_guest_unlock(void);

/* Zeroed memory on cache lines of its own, which is never freed; or NULL. Hold dc_guest_lock(). */
void *dc_guest_allocate(size_t size);

/* Zeroed pages for munmap(), or NULL. Needs no lock. */
void *dc_guest_map(size_t size);

uint64_t dc_guest_now_ns(void);

/* Writes a verbose line to standard output, after whatever the program has printed. */
DC_PRINTF(1) void dc_guest_trace(const char *format, ...);

#define DC_SAY_ONCE(...)                                                                           \
    do {                                                                                           \
        static atomic_flag said = ATOMIC_FLAG_INIT;                                                \
        if (!atomic_flag_test_and_set(&said))                                                      \
            dc_say(__VA_ARGS__);                                                                   \
    } while (0)

#endif
