/* Starting a program on virtual GPUs. */
#ifndef DC_LAUNCH_H
#define DC_LAUNCH_H

#include "src/inprocess/runtime/virtual.h"

/* Changes this process's environment so that the programs it starts see `count` GPUs. `directory`
 * holds DC_VIRTUAL_LIBRARY. Returns NULL, or a static text that says why not. Not thread-safe. */
const char *dc_virtual_prepare(const char *directory, unsigned count);

#endif
