/* Turns the addresses in a finding's stack into names. For one thread. */
#ifndef DC_STACK_H
#define DC_STACK_H

#include <jansson.h>

/* In each of a list of findings, "stack" holds return addresses, innermost first, as "module",
 * "offset" and "build_id" (or "size" and "mtime"). Afterwards it holds frames, up to `main`:
 *
 *     {"function": "solver::step", "file": "/src/solver.cpp", "line": 42,
 *      "module": "/build/app", "offset": 4660, "function_offset": 52}
 *
 * What is not known is null, and "note" says why. "site" becomes the user's own frame, or null. */
void dc_stack_name(json_t *findings);

#endif
