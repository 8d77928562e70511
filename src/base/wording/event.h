/* How a trace spells the kinds of event, work and memory. */
#ifndef DC_WORDING_EVENT_H
#define DC_WORDING_EVENT_H

#include "ref/event.h"

extern const char *const dc_event_names[DC_EVENT_LIMIT];
extern const char *const dc_work_names[DC_WORK_LIMIT];
extern const char *const dc_memory_names[DC_MEMORY_LIMIT];

#endif
