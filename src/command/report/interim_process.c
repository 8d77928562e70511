#include "src/command/report/interim.h"

#include <signal.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "src/base/system/clock.h"

/* Each look reads every file. Looking takes at most a fifth of the time, and a hundredth once the
 * job has gone so long without GPU work that it may never do any. */
#define STARTING_SECONDS 600
#define REST_WHILE_STARTING 4
#define REST_LATER 99

static _Noreturn void keep_judging(const char *directory, const json_t *result,
                                   const dc_leniency *leniency, dc_suppressions *known)
{
    static char whole_verdict[1 << 16]; /* so that the job's output does not land in the middle */
    setvbuf(stderr, whole_verdict, _IOFBF, sizeof whole_verdict);
    double started = dc_clock_seconds(CLOCK_MONOTONIC), rest = 0;
    for (bool has_spoken = false; !has_spoken;) {
        sleep((unsigned)MAX(rest, 1));
        double before = dc_clock_seconds(CLOCK_MONOTONIC);
        has_spoken = dc_interim_judge(directory, result, leniency, known, stderr);
        rest = (dc_clock_seconds(CLOCK_MONOTONIC) - before) *
               (before - started < STARTING_SECONDS ? REST_WHILE_STARTING : REST_LATER);
    }
    fflush(stderr);
    _exit(0);
}

pid_t dc_interim_start(const char *directory, const json_t *result, const dc_leniency *leniency,
                       dc_suppressions *known)
{
    pid_t parent = getpid(), process = fork();
    if (process != 0)
        return process;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(0);
    keep_judging(directory, result, leniency, known);
}

void dc_interim_stop(pid_t process)
{
    if (process > 0 && kill(process, SIGKILL) == 0)
        waitpid(process, NULL, 0);
}
