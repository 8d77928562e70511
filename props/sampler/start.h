/* Starts the real sampler, linked into a test, afresh. */
#ifndef DC_START_H
#define DC_START_H

#include "ref/sample.h"
#include "src/inprocess/tool/table.h"

extern dc_begin_callback *const sampler_begin[DC_SAMPLE_KINDS];
extern dc_end_callback *const sampler_end[DC_SAMPLE_KINDS];

/* Sets or unsets each variable, puts `child` behind the sampler, and initialises it. */
void start_sampler(const char *const texts[DC_SAMPLE_VARIABLES], const dc_tool *child);

#endif
