/* The launcher's process on this node, above any wrapper scripts, as /proc shows it. `rank` is this
 * process's entry for its local rank, "NAME=VALUE". For one thread. */
#ifndef DC_STARTER_H
#define DC_STARTER_H

#include <sys/types.h>

#include "ref/process.h"

/* The nearest ancestor that is not known to have that entry. */
pid_t dc_starter_find(const char *rank);

/* Whether it is known to have started with other masks than those of `process`. */
bool dc_starter_has_other_masks(const char *rank, const dc_process *process);

#endif
