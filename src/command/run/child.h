/* Runs the checked command. For a process with one thread. */
#ifndef DC_RUN_CHILD_H
#define DC_RUN_CHILD_H

#include <stdbool.h>

/* Runs `words`, found by PATH, with this process's environment and streams, passes on the signals
 * that are sent here meanwhile, and gives its wait status. False, after a message, if it could not
 * be started. */
bool dc_child_run(char *const *words, int *status);

/* The message for a program that execvp() refused with `error`. */
void dc_child_say_not_started(const char *program, int error);

#endif
