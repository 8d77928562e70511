/* The second way from a checked process to `devcheck run`, by which no record is lost in silence.
 * It is a socket with no path, so it needs no permission and outlives the directory, but it reaches
 * only from the node that `run` is on. */
#ifndef DC_NOTICE_H
#define DC_NOTICE_H

#include <limits.h>
#include <stdbool.h>

typedef enum {
    DC_NOTICE_OPENED, /* the process has made `file` in the run directory */
    DC_NOTICE_LOST    /* it could not make or write `file` */
} dc_notice_kind;

typedef struct {
    dc_notice_kind kind;
    char job[64];
    char file[NAME_MAX + 1];
    char why[256];
} dc_notice;

/* `job` is DEVCHECK_JOB, and `file` has no directory; `job` and `why` may be NULL. Does nothing
 * where no `run` listens. Waits a second at most, keeps errno, and is safe in a signal handler. */
void dc_notice_send(const char *job, dc_notice_kind kind, const char *file, const char *why);

/* A descriptor on which the job's notices arrive, closed on exec; -1, with errno set, on failure.
 */
int dc_notice_listen(const char *job);

/* False if no notice of `job` is waiting. Never blocks. */
bool dc_notice_receive(int listener, const char *job, dc_notice *out);

#endif
