/* A frame that dc_stack_name() has named. Thread-safe. */
#ifndef DC_STACK_FRAME_H
#define DC_STACK_FRAME_H

#include <jansson.h>

#include "ref/suppress/frame.h"

/* Its strings are borrowed. */
dc_frame dc_stack_frame(const json_t *frame);

/* A new string such as "solver::step at /src/solver.cpp:42", or "/build/app+0x1234 (WHY)". */
json_t *dc_stack_spell(const json_t *named);

/* Whether it is the user's code, and not that of Kokkos or the system. */
bool dc_stack_is_users(const json_t *named);

#endif
