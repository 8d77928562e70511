/* What the GPU runtimes really did, learnt from them and never from an id. Every runtime that is
 * loaded is watched, also one that appears later. Thread-safe, and nothing here waits for a lock of
 * its own. Starting takes the loader's and the vendors' locks, so hold none of yours. */
#ifndef DC_WITNESSES_H
#define DC_WITNESSES_H

#include "ref/event.h"
#include "src/inprocess/runtime/runtime.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    /* On the thread that made the call, before it returns. Calls that failed are left out. It may
     * list GPUs, but must not start or stop the witnesses. */
    void (*work)(const dc_work *work);

    /* Injection: a runtime that is starting has loaded this library. Returns how much to
     * watch, unless dc_witnesses_start() has said. The runtime cannot list its GPUs yet. */
    dc_watch (*entered)(const dc_runtime *runtime);

    /* A witness has started, failed to, or been lost. May be NULL, as may `entered`. */
    void (*changed)(const dc_runtime *runtime);
} dc_witness_listener;

typedef struct {
    bool is_loaded;
    dc_watch watching;            /* DC_WATCH_NOTHING if there is no witness, or no longer */
    bool is_virtual;              /* the ordinals are those of virtual GPUs */
    uint64_t missed;              /* calls that it saw but could not place on a device */
    uint64_t unread;              /* launches whose arguments mattered and could not be read */
    char why_not[DC_REASON_SIZE]; /* what is missing or in the way, and the remedy */
} dc_witness_state;

/* Only stores the pointer, so call it from a constructor: a runtime may enter right after. */
void dc_witnesses_listen(const dc_witness_listener *to);

/* Watches every runtime that is loaded, and those that enter later. Call it again to change how
 * much, or to look for runtimes that have been loaded or started since. */
void dc_witnesses_start(dc_watch how_much);

/* Stops the reports. It calls no vendor and takes no lock, so it is safe in a signal handler, at
 * exit and after fork. dc_witnesses_start(DC_WATCH_NOTHING) also releases the vendors' hooks. */
void dc_witnesses_stop(void);

/* Under DC_WATCH_SAMPLES, a thread's launches, memsets, copies and waits are seen between these.
 * Outside, a vendor's callback turns itself off when it next comes. Pairs may nest. */
void dc_witnesses_resume(void);
void dc_witnesses_pause(void);

dc_witness_state dc_witnesses_state(const dc_runtime *runtime);

/* The calling thread's current device. False if there is no witness or no current device. */
bool dc_witnesses_current(const dc_runtime *runtime, uint32_t *ordinal);

#ifdef __cplusplus
}
#endif
#endif
