#include "props/engine/isolate.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* Present only under a sanitizer. The child leaves by _exit, which would skip the usual check. */
int __lsan_do_recoverable_leak_check(void) __attribute__((weak));

static unsigned now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (unsigned)(now.tv_sec * 1000 + now.tv_nsec / 1000000);
}

static void set_alarm(unsigned ms)
{
    struct itimerval timer = {.it_value = {ms / 1000, (long)(ms % 1000) * 1000}};
    setitimer(ITIMER_REAL, &timer, NULL);
}

static void run_cases(dc_case *c, const dc_batch *batch, dc_batch_result *tally)
{
    for (; tally->passed < batch->count; tally->passed++) {
        if (batch->tapes)
            dc_case_play(c, batch->tapes[tally->passed]);
        else
            dc_case_generate(c, batch->seed + tally->passed, batch->samples);
        set_alarm(batch->timeout_ms);
        batch->property(c);
        dc_case_result result = dc_case_judged(c);
        if (result.file)
            return;
        tally->discarded += result.discarded;
        tally->checks += result.checks;
    }
}

static _Noreturn void be_child(dc_case *c, const dc_batch *batch, dc_batch_result *tally)
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(SIGALRM, SIG_DFL);
    if (batch->silent) {
        int nowhere = open("/dev/null", O_WRONLY);
        dup2(nowhere, STDOUT_FILENO);
        dup2(nowhere, STDERR_FILENO);
    }
    run_cases(c, batch, tally);
    set_alarm(0);
    fflush(NULL);
    if (tally->passed < batch->count)
        tally->outcome.ending = DC_FAILED;
    else if (batch->finds_leaks && __lsan_do_recoverable_leak_check &&
             __lsan_do_recoverable_leak_check())
        _exit(1);
    else
        tally->outcome.ending = DC_PASSED;
    _exit(0);
}

dc_batch_result dc_isolate(dc_case *c, const dc_batch *batch)
{
    dc_batch_result *shared =
        mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        err(2, "mmap");
    shared->outcome.ending = DC_CRASHED; /* until the child lives to say otherwise */
    unsigned start = now_ms();
    fflush(NULL);
    pid_t child = fork();
    if (child < 0)
        err(2, "fork");
    if (child == 0)
        be_child(c, batch, shared);
    int status;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            err(2, "waitpid");

    dc_batch_result tally = *shared;
    munmap(shared, sizeof *shared);
    tally.elapsed_ms = now_ms() - start;
    tally.outcome.wait_status = status;
    tally.outcome.result = dc_case_judged(c);
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
        tally.outcome.ending = DC_HUNG;
    return tally;
}
