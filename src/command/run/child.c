#include "src/command/run/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "ref/status.h"
#include "src/base/text/escape.h"
#include "src/base/text/terminal.h"

typedef struct {
    sigset_t awaited;
    sigset_t mask_before;
    struct sigaction child_before;
} signals;

static void hold_signals(signals *held)
{
    /* Schedulers announce the end of a job with any of these. */
    static const int numbers[] = {SIGCHLD, SIGHUP,  SIGINT,  SIGQUIT, SIGTERM,
                                  SIGUSR1, SIGUSR2, SIGALRM, SIGURG,  SIGXCPU};
    sigemptyset(&held->awaited);
    for (size_t i = 0; i < DC_COUNT(numbers); i++)
        sigaddset(&held->awaited, numbers[i]);
    sigprocmask(SIG_BLOCK, &held->awaited, &held->mask_before);
    /* If our parent ignored SIGCHLD, the status would be thrown away. */
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &held->child_before);
}

static void release_signals(const signals *held)
{
    /* One that was meant for the command and came late must not cost the report. */
    while (sigtimedwait(&held->awaited, NULL, &(struct timespec){0}) > 0)
        continue;
    sigprocmask(SIG_SETMASK, &held->mask_before, NULL);
    sigaction(SIGCHLD, &held->child_before, NULL);
}

/* The child's id, or -1 with errno set. The pipe closes on exec, or carries the reason. */
static pid_t start(char *const *words, const signals *held)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return -1;
    pid_t child = fork();
    if (child == 0) {
        sigaction(SIGCHLD, &held->child_before, NULL);
        sigprocmask(SIG_SETMASK, &held->mask_before, NULL);
        execvp(words[0], words);
        int reason = errno;
        dc_write_all(ends[1], (const char *)&reason, sizeof reason);
        _exit(127);
    }
    int reason = errno;
    close(ends[1]);
    if (child > 0 && read(ends[0], &reason, sizeof reason) > 0) {
        waitpid(child, NULL, 0);
        child = -1;
    }
    close(ends[0]);
    errno = reason;
    return child;
}

/* The terminal sends Ctrl-C to the command too, and mpirun takes a second one as "kill now". */
static bool is_for_the_command(const siginfo_t *signal)
{
    bool is_key = signal->si_signo == SIGINT || signal->si_signo == SIGQUIT;
    return signal->si_signo != SIGCHLD && !(is_key && signal->si_code == SI_KERNEL);
}

/* A shell would have found these; here the word is a program's name and nothing else. */
static const char *advice_for_missing(const char *program)
{
    if (!strchr(program, '/') && access(program, X_OK) == 0)
        return "; for the one in this directory, put ./ in front";
    if (program[strcspn(program, "=/ ")] == '=')
        return "; to set a variable, put `env` in front";
    return strchr(program, ' ') ? "; if that is a whole command, leave out the quotes" : "";
}

void dc_child_say_not_started(const char *program, int error)
{
    dc_say("cannot run '%s': %s%s", dc_shown(program).text, strerror(error),
           error == ENOENT ? advice_for_missing(program) : "");
}

bool dc_child_run(char *const *words, int *status)
{
    signals held;
    hold_signals(&held);
    pid_t child = start(words, &held);
    if (child < 0)
        dc_child_say_not_started(words[0], errno);
    while (child > 0 && waitpid(child, status, WNOHANG) == 0) {
        siginfo_t signal;
        if (sigwaitinfo(&held.awaited, &signal) > 0 && is_for_the_command(&signal))
            kill(child, signal.si_signo);
    }
    release_signals(&held);
    return child > 0;
}
