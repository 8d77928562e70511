/* Plays a scenario's rounds on its threads, once the player has started. */
#ifndef DC_ROUNDS_H
#define DC_ROUNDS_H

#include "src/command/conform/trace.h"

/* A long run ends early if the tool is slow, or once racing threads have had enough chances to
 * collide. False, with errno set, if a thread could not be started. */
bool dc_rounds_play(const dc_scenario *scenario, dc_trace *trace);

#endif
