/* What `devcheck bind` does to its own process before it becomes the command. For one thread. */
#ifndef DC_BIND_H
#define DC_BIND_H

#include "src/command/placement/choose.h"
#include "src/command/verdict/verdict.h"

typedef struct {
    dc_chooser chooser;
    const dc_process *process; /* a copy of this one's settings, with the command's arguments */
    dc_cpus cpus;
    bool keep_visible, verbose;
} dc_bind_request;

/* Chooses a GPU, claims it, and sets this process's environment to suit. Otherwise it says why, and
 * returns the status to exit with. */
dc_exit dc_bind(dc_bind_request *request);

#endif
