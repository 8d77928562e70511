/* Arranges this process's environment, and the command's words, so that every rank loads the
 * checker. Words that are replaced live until the process ends. For a process with one thread. */
#ifndef DC_PREPARE_H
#define DC_PREPARE_H

#include <stdbool.h>

/* Puts the checker in front of the user's Kokkos tools, wherever those are named. False after a
 * message. */
bool dc_prepare_checker(char **words);

/* The same for the sampler. Call it first, so that the checker still sees every kernel. */
bool dc_prepare_sampler(char **words, const char *percent);

/* False after a message. */
bool dc_prepare_virtual_gpus(unsigned count);

#endif
