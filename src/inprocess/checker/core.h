/* The checker of a process: it feeds events to the check, and stores what comes of them. Kokkos's
 * callbacks (callbacks.c) and the witnesses (watch.c) are its two ways in.
 *
 * One lock guards the check, and threads that only repeat themselves do not take it (fast.h). It is
 * never held during file I/O, nor while the loader, a GPU runtime or the next tool runs. Every
 * function is thread-safe, keeps errno, and may be entered again from a signal handler. */
#ifndef DC_CORE_H
#define DC_CORE_H

#include "src/inprocess/checker/record.h"
#include "src/inprocess/checker/threads.h"

/* The handle of a begin that was not checked. Its end is not checked either. */
#define DC_UNSEEN (UINT64_MAX - 1)

/* The run begins with a start of Kokkos or with GPU work. Other events before that are dropped, as
 * are those after its end, unless Kokkos starts again. */
dc_fast_result dc_core_feed(const dc_event *event);

/* Begins the run with no event, for a process of which nothing more will be seen. */
void dc_core_begin_run(void);

/* Whether a signal has interrupted this thread inside the checker, so that no event is checked. */
bool dc_core_is_interrupted(void);

/* The calling thread's, which is made if need be; NULL outside the run. */
dc_checked_thread *dc_core_thread(void);

bool dc_core_is_running(void);
bool dc_core_has_kokkos(void);

/* Keeps a value with a callback that has just begun, for its end. */
void dc_core_attach(uint64_t handle, uint64_t value);

uint32_t dc_core_repair(dc_call call, uint32_t devid);

/* Calls `compose` with no lock held and no signal coming, and stores its records. It does nothing
 * unless the run has a file and is not a forked child's. */
void dc_core_describe(void (*compose)(dc_records *records, const void *context),
                      const void *context);

/* What only the witnesses can tell, as the run ends. */
typedef struct {
    bool has_missed, has_unread;
    void (*compose)(dc_records *records, bool runtimes_live);
} dc_core_ending;

/* With DC_EVENT_FINALIZE or DC_EVENT_EXIT. */
void dc_core_end(dc_event_kind kind, const dc_core_ending *ending);

#endif
