/* The recording child: the next tool in the list, for a tool that chains. */
#ifndef DC_CHILD_H
#define DC_CHILD_H

#include "src/command/conform/notes.h"

/* Returns the path under which a tool can open it, or NULL with the reason in notes->trouble. */
const char *dc_child_open(const dc_scenario *scenario, dc_notes *notes);

#endif
