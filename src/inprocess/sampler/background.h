/* A thread that fetches the GPU's records and saves the profile while the program runs, so that no
 * kernel waits for either. It takes no signal. All thread-safe, and all keep errno. */
#ifndef DC_BACKGROUND_H
#define DC_BACKGROUND_H

#include <stdbool.h>

/* Without this there is no thread. `work` is called a few times a second at first, then once. */
void dc_background_prepare(void (*work)(bool is_final));

/* Starts the thread if it is not running. It ends with the last thread that launches kernels, so
 * that it never keeps a process alive. */
void dc_background_ensure(void);

void dc_background_wake(void);

/* Has the final work done and the thread ended. Safe in a signal handler: it waits only so long for
 * a thread that needs a lock which the interrupted code holds. False if that ran out. */
bool dc_background_finish(void);

void dc_background_reset_in_child(void);

#endif
