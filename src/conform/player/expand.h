/* Turns a program into the calls that its release of Kokkos would make to a tool. It follows
 * Kokkos's core/src/impl/Kokkos_Profiling.cpp. Nothing here keeps state. */
#ifndef DC_EXPAND_H
#define DC_EXPAND_H

#include "src/conform/player/player.h"
#include "src/conform/program/program.h"

#define DC_CALLS_OF_STEP_MAX 6

dc_callback dc_begin_of(dc_call call);
dc_callback dc_end_of(dc_call call);

/* The callback that names a step in listings and replay files. */
dc_callback dc_step_callback(const dc_step *step);

/* Returns how many calls it wrote. A closer must be given the slot of its opener. */
size_t dc_expand_step(const dc_step *step, uint32_t slot, dc_tool_call out[DC_CALLS_OF_STEP_MAX]);

/* It borrows the program's labels, and its list points into itself. */
typedef struct {
    dc_call_list list;
    char device[64], version[32];
    dc_tool_call calls[32 + DC_STEPS_MAX * DC_CALLS_OF_STEP_MAX];
} dc_expansion;

/* `words` is the program's name and then the tool's arguments. A program that asks for help
 * ends after it. */
void dc_expand_program(const dc_program *program, const char *words, bool asks_for_help,
                       dc_expansion *out);

/* The variable in which the release looks for its list of tools. */
const char *dc_expand_list_variable(dc_release release);

#endif
