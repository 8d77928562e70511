/* Reads the log of events that a checked process stored; docs/run-directory.md has the format. */
#ifndef DC_COMMAND_TRACE_H
#define DC_COMMAND_TRACE_H

#include "ref/check.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    DC_TRACE_WHOLE,
    DC_TRACE_CUT,    /* at its limit, or because the process was killed; what is there is sound */
    DC_TRACE_DAMAGED /* or unreadable; the events before the damage have been passed on */
} dc_trace_state;

typedef struct {
    dc_trace_state state;
    uint64_t events;
    char problem[256]; /* unless it is whole; raw text */
} dc_trace_outcome;

/* Called with each event, right after `check` has judged it. Threads count from 0. */
typedef void dc_trace_visitor(void *context, uint32_t thread, const dc_event *event);

/* Starts `check` with the options of the run, and feeds it every event. Its findings and totals are
 * then those of the process. `visit` may be NULL. */
dc_trace_outcome dc_trace_judge(const char *path, dc_check *check, dc_trace_visitor *visit,
                                void *context);

#ifdef __cplusplus
}
#endif
#endif
