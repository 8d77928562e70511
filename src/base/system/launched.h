/* What this process's environment says of its job. Results borrow from the environment, so no other
 * thread may change that meanwhile. */
#ifndef DC_LAUNCHED_H
#define DC_LAUNCHED_H

#include <sys/types.h>

#include "ref/launcher.h"

/* With no arguments and no process id. */
dc_process dc_launched_process(void);

dc_ranks dc_launched_ranks(void);

/* The launcher's name for this start of a program, the same on every rank; empty if it gives none.
 */
typedef struct {
    char text[320];
} dc_launch_name;
dc_launch_name dc_launched_as(void);

/* A name for the same that holds on this node only, "PID.START": the launcher's process that
 * started this rank, above any wrapper scripts. Empty if there is no rank, or /proc does not say.
 */
dc_launch_name dc_launched_starter(void);

/* Likewise the process that the launcher started as this rank: this one, or a script above it. */
dc_launch_name dc_launched_task(void);

/* The first two for another process, whose environment is that of `process`. */
dc_launch_name dc_launched_name_of(const dc_process *process);
dc_launch_name dc_launched_starter_of(pid_t pid, const dc_process *process);

/* Whether the launcher's process is known to have started with other masks than `process`, which is
 * this one, has: then the launcher or a wrapper set them for this rank. */
bool dc_launched_with_other_masks(const dc_process *process);

#endif
