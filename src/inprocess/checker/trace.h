/* Composes the trace; docs/run-directory.md has the format. Calls must not overlap. */
#ifndef DC_CHECKER_TRACE_H
#define DC_CHECKER_TRACE_H

#include "ref/check.h"

void dc_trace_start(const dc_check_options *options, uint64_t limit);

/* `event` has the handle that the check gave or took. False once the trace has stopped. */
bool dc_trace_add(uint32_t thread, const dc_event *event);

/* Whether so much has gathered that it is time for the next function. */
bool dc_trace_is_due(void);

/* Hands what has gathered to the writer; at the end of the run, with a `trace-end`. */
void dc_trace_queue(bool at_end);

/* In the child of a fork, which has none. */
void dc_trace_reset(void);

#endif
