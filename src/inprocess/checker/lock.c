#include "src/inprocess/checker/lock.h"

#include <errno.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define SPINS 2000
#define SLEEPS 50000 /* counted, not timed, so that a stopped process loses none */

bool dc_lock_wait(unsigned *steps)
{
    if (++*steps <= SPINS)
        return true;
    int callers_errno = errno;
    syscall(SYS_nanosleep, &(struct timespec){.tv_nsec = 50000}, NULL);
    errno = callers_errno;
    return *steps <= SPINS + SLEEPS;
}
