/* Composes the trace; docs/run-directory.md has the format. Calls must not overlap. */
#ifndef DC_TRACER_H
#define DC_TRACER_H

#include "ref/check.h"

void dc_tracer_start(const dc_check_options *options, uint64_t limit);

/* `event` has the handle that the check gave or took. False once the trace has stopped. */
bool dc_tracer_add(uint32_t thread, const dc_event *event);

/* Whether so much has gathered that it is time for the next function. */
bool dc_tracer_is_due(void);

/* Hands what has gathered to the writer; at the end of the run, with a `trace-end`. */
void dc_tracer_queue(bool at_end);

/* In the child of a fork, which has none. */
void dc_tracer_reset(void);

#endif
