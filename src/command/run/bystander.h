/* Tells a signal that was sent to this process alone from one that went to its whole group, session
 * or cgroup, which the kernel does not. A bystander is a child that nobody has a reason to name:
 * what reaches it was sent to everyone. For a process with one thread and all signals blocked. */
#ifndef DC_RUN_BYSTANDER_H
#define DC_RUN_BYSTANDER_H

#include <stdbool.h>
#include <sys/types.h>

typedef struct {
    pid_t pid;
    int socket;
} dc_bystander;

/* `first_word` is where the checked command begins in main()'s arguments. False, with errno set, if
 * no process could be made. */
bool dc_bystander_start(const char *first_word, dc_bystander *out);

/* Whether the bystander has just had this signal too. Each one that it gets answers once. */
bool dc_bystander_had(const dc_bystander *bystander, int signal);

void dc_bystander_stop(const dc_bystander *bystander);

#endif
