/* What this process's environment says of its job. Results borrow from the environment, so no other
 * thread may change that meanwhile. */
#ifndef DC_LAUNCHED_H
#define DC_LAUNCHED_H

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

#endif
