/* What core.c, core_end.c and core_fork.c share. */
#ifndef DC_CORE_STATE_H
#define DC_CORE_STATE_H

#include "src/inprocess/checker/core.h"
#include "src/inprocess/checker/lock.h"
#include "src/inprocess/checker/settings.h"

typedef enum {
    DC_RUN_NOT_BEGUN,
    DC_RUN_FORKED, /* with no file yet: most children only exec or exit, and should leave none */
    DC_RUN_RUNNING,
    DC_RUN_ENDED
} dc_run_phase;

typedef struct {
    dc_lock lock;
    atomic_bool is_abandoned; /* a thread never let go, so the file gets no end */
    atomic_bool has_unseen;   /* an event could not be checked */
    _Atomic uint64_t interface_version;
    _Atomic dc_run_phase phase;

    /* The lock guards these. */
    const dc_checker_settings *settings;
    char kokkos_version[64];
    bool is_forked;
    uint64_t last_site;
    dc_fast fast;
    dc_check check;
} dc_core_state;

extern __attribute__((visibility("hidden"))) dc_core_state dc_core;

static inline const void *dc_core_self(void)
{
    return (const void *)dc_threads_self();
}

static inline bool dc_core_is_in_lease(const dc_checked_thread *thread)
{
    return thread && thread->fast.lease == DC_LEASE_IN_USE;
}

/* False if this thread is inside the checker already, or the holder never lets go. */
bool dc_core_take_lock(void);

/* The rest need the lock. This one takes all leases back, or else releases the lock. */
bool dc_core_settle(void);

/* Made if need be; NULL if there is no memory. */
dc_checked_thread *dc_core_own_thread(void);

/* Gives an event to the settled check, and to the trace. */
dc_fast_result dc_core_judge(dc_checked_thread *thread, const dc_event *event);

#endif
