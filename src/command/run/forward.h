/* Gives the command the signals that it would have had in the place of `run`, once each. */
#ifndef DC_RUN_FORWARD_H
#define DC_RUN_FORWARD_H

#include "src/command/run/bystander.h"

typedef struct {
    int signals; /* a signalfd for all signals, which never blocks */
    pid_t command;
    dc_bystander bystander;
    int stop_signal; /* one that `run` has had, and the command has yet to obey; or 0 */
} dc_forwarder;

/* Passes on what has arrived, unless the command has had it directly. */
void dc_forward_pending(dc_forwarder *forwarder);

/* For the time before the bystander existed. The command must still have its signals blocked, so
 * that a second copy merges with the first. */
void dc_forward_all_pending(dc_forwarder *forwarder);

/* Once the command has stopped for a signal such as Ctrl-Z's, stops this process in the same way,
 * so that the shell takes the terminal back. */
void dc_forward_follow_stop(dc_forwarder *forwarder);

#endif
