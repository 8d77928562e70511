/* Reads what a tool exports, for the rule tool-exports. */
#ifndef DC_EXPORTS_H
#define DC_EXPORTS_H

#include "src/command/conform/library.h"
#include "src/command/conform/observe.h"

/* `loaded` is of a run, which says what the loader found and whether the tool chains. */
void dc_exports_observe(const dc_library *library, const dc_trial *loaded, dc_observation *out);

#endif
