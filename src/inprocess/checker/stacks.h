/* The stacks of findings, as addresses. The command turns them into names. */
#ifndef DC_STACKS_H
#define DC_STACKS_H

#include "src/inprocess/checker/record.h"

/* The site of the calling thread's stack: a number from 1 that equal stacks share, or 0 if there is
 * no more room. Calls must not overlap. */
uint64_t dc_stacks_locate(void);

/* A `stack` record for each site that has had none. Calls must not overlap with each other. */
void dc_stacks_record_new(dc_records *records);

/* In the child of a fork. */
void dc_stacks_reset(void);

bool dc_stacks_in_signal_handler(void);

#endif
