/* A process that holds a GPU, as /proc shows it. For one thread. */
#ifndef DC_PS_HOLDER_H
#define DC_PS_HOLDER_H

#include "src/base/system/launched.h"
#include "src/command/ps/monitor.h"

typedef struct {
    int64_t pid;
    const dc_monitor_hold *holds; /* one for each GPU; borrowed */
    size_t hold_count;
    char name[16];        /* "" if not known */
    char why_unread[200]; /* if it is not "", nothing below is known */

    dc_process settings;
    char *program, *cpus;
    size_t threads;
    int64_t started; /* in microseconds since 1970 */
    dc_launch_name launch, starter;
    char *scope; /* equal for the processes of one job, on every node */
} dc_holder;

/* Fills in all that follows `hold_count`. False if it is no program's: an MPS server, which holds
 * the GPU for its clients, or a process that has just ended. */
bool dc_holder_read(dc_holder *holder);
void dc_holder_free(dc_holder *holder);

/* In microseconds since 1970. */
int64_t dc_holder_now(void);

#endif
