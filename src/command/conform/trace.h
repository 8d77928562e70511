/* What a child process notes while it plays a scenario. It lies in shared memory, so it outlives a
 * crash; and a tool may scribble on it, so a reader trusts no index and no string's end. */
#ifndef DC_TRACE_H
#define DC_TRACE_H

#include <stdatomic.h>

#include "src/command/conform/scenario.h"

typedef enum {
    DC_LOADING,
    DC_STARTING,
    DC_PLAYING,
    DC_FINALIZING,
    DC_EXITING
} dc_phase;

/* One thread's notes, on cache lines of their own: sharing would hide races by ordering threads. */
typedef struct {
    _Alignas(64) _Atomic uint64_t progress; /* callbacks entered and left */
    uint32_t inside;                        /* one more than the callback that runs, or 0 */
    uint32_t rounds;
    uint64_t lowest_id, highest_id, ids, repeated_ids;
    uint64_t raised[DC_CALLBACK_COUNT];    /* whether or not the tool exports it */
    uint64_t forwarded[DC_CALLBACK_COUNT]; /* to the child */
} dc_lane;

#define DC_LANES (DC_THREADS_MAX + 1) /* the last is for threads of the tool's own */

typedef enum {
    DC_HOST_RAND,
    DC_HOST_LOCALE,
    DC_HOST_DIRECTORY,
    DC_HOST_SIGNALS,
    DC_HOST_PARTS
} dc_host_part;

typedef enum {
    DC_CHAIN_PAIRED,
    DC_END_WITHOUT_BEGIN,
    DC_END_OF_OTHER_KIND,
    DC_END_WITH_OTHER_ID,
    DC_NO_END,
    DC_PAIRINGS
} dc_chain_pairing;

#define DC_MEMORY_MARKS 3

typedef struct {
    dc_lane lanes[DC_LANES];
    dc_callback_set exports;
    uint64_t crash_site;              /* an offset in the tool, or 0 */
    uint64_t memory[DC_MEMORY_MARKS]; /* bytes after n/4, n/2 and n rounds */
    uint32_t memory_rounds;           /* that n */
    dc_phase phase;
    uint32_t pairing, pairing_call; /* the first fault that the child saw, and the call at fault */
    bool chains, stack_overflowed;
    bool host_changed[DC_HOST_PARTS];
    char trouble[512]; /* the harness's own */
    char load_error[512];
} dc_trace;

/* Sums over the lanes. */
uint64_t dc_trace_raised(const dc_trace *trace, dc_callback callback);
uint64_t dc_trace_forwarded(const dc_trace *trace, dc_callback callback);

#endif
