/* Turns the addresses of stored stacks into names. For one thread. */
#ifndef DC_STACK_NAMER_H
#define DC_STACK_NAMER_H

#include "src/command/memory/pool.h"
#include "src/command/stack/stack.h"

typedef struct dc_stack_namer dc_stack_namer;

/* The stacks that it gives live in `pool`. */
dc_stack_namer *dc_stack_namer_new(dc_pool *pool);
void dc_stack_namer_free(dc_stack_namer *namer);

/* `stored` is the "frames" of a `stack` record, as JSON (docs/run-directory.md). */
dc_stack dc_stack_name(dc_stack_namer *namer, const char *stored);

#endif
