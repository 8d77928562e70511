/* A stretch in which no signal handler runs on this thread, the thread cannot be cancelled, and
 * after which errno is as it was. Signals that come meanwhile are delivered at its end. */
#ifndef DC_QUIET_H
#define DC_QUIET_H

#include <errno.h>
#include <pthread.h>
#include <signal.h>

typedef struct {
    sigset_t mask;
    int cancel_state, callers_errno;
} dc_quiet;

static inline dc_quiet dc_quiet_begin(void)
{
    /* A fault that is blocked kills the process, whatever its handler would have done. */
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
    dc_quiet before = {.callers_errno = errno};
    sigset_t blocked;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, &before.mask);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &before.cancel_state);
    return before;
}

static inline void dc_quiet_end(const dc_quiet *before)
{
    pthread_setcancelstate(before->cancel_state, NULL);
    pthread_sigmask(SIG_SETMASK, &before->mask, NULL);
    errno = before->callers_errno;
}

#endif
