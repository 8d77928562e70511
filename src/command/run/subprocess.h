/* Runs the checked command as if `run` were not there. For a process with one thread. */
#ifndef DC_RUN_SUBPROCESS_H
#define DC_RUN_SUBPROCESS_H

#include "src/command/run/forward.h"

typedef struct {
    dc_forwarder forwarder;
    int status; /* as wait() gives it, once it has ended */
} dc_subprocess;

/* Starts `words`, found by PATH, with this process's environment, streams and signal settings.
 * From here on no signal that can be caught ends this process, so that the report is written.
 * False, after a message, if the command could not be started. */
bool dc_subprocess_start(char *const *words, dc_subprocess *out);

/* Forwards signals until the command has ended, for which it returns true, or `descriptor` can be
 * read. */
bool dc_subprocess_wait(dc_subprocess *subprocess, int descriptor);

/* Ends this process as the command ended, with its exit status or by its signal. */
_Noreturn void dc_subprocess_end_alike(const dc_subprocess *subprocess);

/* The message for a program that execvp() refused with `error`. */
void dc_subprocess_say_not_started(const char *program, int error);

#endif
