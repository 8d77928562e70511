/* Other processes, as /proc shows them. Reading it does not disturb them. Thread-safe. */
#ifndef DC_PROC_H
#define DC_PROC_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

typedef struct {
    pid_t parent;
    uint64_t started; /* in clock ticks since boot; with the pid, it names a process for good */
    char name[16];
} dc_proc_status;

typedef struct {
    char text[64];
} dc_proc_path;
dc_proc_path dc_proc_path_of(pid_t pid, const char *file);

/* False, with errno set, if the process is hidden or has ended. */
bool dc_proc_read_status(pid_t pid, dc_proc_status *out);

/* The words of "environ" or "cmdline", and then NULL, in one new block. NULL, with errno set, if
 * they cannot be read, as another user's environment cannot. */
const char **dc_proc_read_words(pid_t pid, const char *file);

#endif
