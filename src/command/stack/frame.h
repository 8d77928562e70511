/* Frames as a report's JSON has them, and as its printers read them from there. Thread-safe. */
#ifndef DC_STACK_FRAME_H
#define DC_STACK_FRAME_H

#include <jansson.h>

#include "src/command/stack/stack.h"

/* Sets a finding's "stack", a list of frames such as
 *
 *     {"function": "solver::step", "file": "/src/solver.cpp", "line": 42,
 *      "function_offset": 52, "module": "/build/app", "offset": 4660}
 *
 * What is not known is null, and "note" says why. "site" is the call site's frame, or null. */
void dc_stack_add_keys(const dc_stack *stack, json_t *finding);

/* Its strings are borrowed. */
dc_frame dc_stack_frame(const json_t *frame);

/* A new string such as "solver::step at /src/solver.cpp:42", or "/build/app+0x1234 (WHY)". */
json_t *dc_stack_spell(const json_t *named);

/* Whether it is the user's code, and not that of Kokkos or the system. */
bool dc_stack_is_users(const json_t *named);

#endif
