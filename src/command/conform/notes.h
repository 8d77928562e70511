/* What a child process notes while it plays a scenario. It lies in shared memory, so it outlives a
 * crash; and a tool may scribble on it, so a reader trusts no index and no string's end. */
#ifndef DC_NOTES_H
#define DC_NOTES_H

#include <stdatomic.h>

#include "src/command/conform/scenario.h"
#include "src/conform/player/host.h"

/* On cache lines of their own: sharing would hide races by ordering threads. */
typedef struct {
    _Alignas(64) _Atomic uint64_t progress; /* callbacks entered and left */
    uint32_t inside;                        /* one more than the callback that runs, or 0 */
    uint32_t rounds;                        /* begun */
    uint64_t lowest_id, highest_id, ids, repeated_ids;
    uint64_t raised[DC_CALLBACK_COUNT];    /* whether or not the tool exports it */
    uint64_t forwarded[DC_CALLBACK_COUNT]; /* to the child */
} dc_thread_notes;

typedef struct {
    dc_thread_notes threads[DC_THREADS_MAX + 1]; /* the last is for threads of the tool's own */
    dc_callback_set exports;
    uint64_t crash_site;    /* an offset in the tool, or 0 */
    uint64_t memory[3];     /* bytes after n/4, n/2 and n rounds */
    uint32_t memory_rounds; /* that n */
    dc_trial_phase phase;
    uint32_t pair_fault, pair_call; /* the first that the child saw, and the call at fault */
    bool chains, stack_overflowed;
    bool stayed_writable; /* the directory, on a file system without permissions; nothing was played
                           */
    dc_host_changes host;
    char trouble[512]; /* the harness's own */
    char load_error[512];
} dc_notes;

#endif
