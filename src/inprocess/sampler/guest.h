/* Manners for a guest in another program's process. All thread-safe, and all keep errno. */
#ifndef DC_GUEST_H
#define DC_GUEST_H

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

#include "src/base/text/terminal.h"

/* The sampler's one lock, for what happens once per thread, page or label and for the summary's
 * tallies. Never held while Kokkos or the next tool runs, and free after a fork. */
void dc_guest_lock(void);
void dc_guest_unlock(void);

/* Zeroed memory, or NULL. */
void *dc_guest_allocate(size_t size);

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
