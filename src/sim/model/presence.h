/* Which processes use a simulated GPU. Each holds a mapping named after the GPU, which /proc shows
 * to others and which goes when the process does, so that nothing is left to clean up. */
#ifndef SIM_PRESENCE_H
#define SIM_PRESENCE_H

#include <stddef.h>

#include "src/sim/model/node.h"

/* Returns what sim_presence_end() takes. A child of a fork does not inherit it. */
void *sim_presence_begin(const sim_gpu *gpu);
void sim_presence_end(void *presence);

/* Stores up to `capacity` process ids and returns how many there are. */
size_t sim_presence_list(const sim_gpu *gpu, unsigned *processes, size_t capacity);

#endif
