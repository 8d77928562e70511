/* Shrinks a failing scenario. It edits steps, where the engine's shrinker edits draws: planned and
 * replayed scenarios were never drawn, and each attempt here costs a process. Pure. */
#ifndef DC_SIMPLIFY_H
#define DC_SIMPLIFY_H

#include "src/command/conform/scenario.h"

typedef bool dc_scenario_fails(const dc_scenario *candidate, void *context);

/* Calls `fails` at most `budget` times, and only on scenarios that Kokkos can produce. */
void dc_scenario_simplify(dc_scenario *scenario, dc_scenario_fails *fails, void *context,
                          size_t budget);

/* Puts each thread's steps after those of the thread before, and all on thread 0. */
void dc_scenario_serialise(dc_scenario *scenario);

/* Whether two simplified scenarios call for the same things, whatever the amounts. */
bool dc_scenarios_are_alike(const dc_scenario *a, const dc_scenario *b);

#endif
