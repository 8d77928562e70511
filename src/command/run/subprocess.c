#include "src/command/run/subprocess.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "src/base/text/escape.h"
#include "src/base/text/terminal.h"

typedef struct {
    sigset_t mask;
    struct sigaction on_child;
} signal_settings;

/* Returns a descriptor on which they arrive instead, or -1. */
static int block_all_signals(signal_settings *before)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before->mask);
    /* If our parent ignored SIGCHLD, the status would be thrown away. */
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &before->on_child);
    return signalfd(-1, &all, SFD_NONBLOCK | SFD_CLOEXEC);
}

/* Waits for a byte from `parent`. The socket then closes on exec, or carries the reason. */
static _Noreturn void become_command(char *const *words, const signal_settings *before, int parent)
{
    /* SIGKILL cannot be passed on, and would have ended the command. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    char go;
    if (recv(parent, &go, 1, 0) == 1) {
        sigaction(SIGCHLD, &before->on_child, NULL);
        sigprocmask(SIG_SETMASK, &before->mask, NULL);
        execvp(words[0], words);
        int reason = errno;
        send(parent, &reason, sizeof reason, MSG_NOSIGNAL);
    }
    _exit(127);
}

/* Returns 0 or an errno. */
static int let_command_start(const char *first_word, int command, dc_forwarder *forwarder)
{
    if (!dc_bystander_start(first_word, &forwarder->bystander)) {
        int reason = errno;
        kill(forwarder->command, SIGKILL);
        return reason;
    }
    dc_forward_all_pending(forwarder);
    int reason = 0;
    send(command, "", 1, MSG_NOSIGNAL);
    if (recv(command, &reason, sizeof reason, 0) > 0)
        dc_bystander_stop(&forwarder->bystander);
    return reason;
}

/* Returns 0 or an errno. */
static int start(char *const *words, dc_forwarder *forwarder)
{
    signal_settings before;
    int ends[2];
    forwarder->signals = block_all_signals(&before);
    if (forwarder->signals < 0 || socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return errno;
    forwarder->command = fork();
    if (forwarder->command == 0) {
        close(ends[0]);
        become_command(words, &before, ends[1]);
    }
    int reason = errno;
    close(ends[1]);
    if (forwarder->command > 0 && (reason = let_command_start(words[0], ends[0], forwarder)))
        waitpid(forwarder->command, NULL, 0);
    close(ends[0]);
    return reason;
}

bool dc_subprocess_start(char *const *words, dc_subprocess *out)
{
    dc_forwarder forwarder = {0};
    int reason = start(words, &forwarder);
    if (reason)
        dc_subprocess_say_not_started(words[0], reason);
    else
        *out = (dc_subprocess){.forwarder = forwarder};
    return !reason;
}

bool dc_subprocess_wait(dc_subprocess *subprocess, int descriptor)
{
    dc_forwarder *forwarder = &subprocess->forwarder;
    struct pollfd sources[] = {{forwarder->signals, POLLIN, 0}, {descriptor, POLLIN, 0}};
    while (waitpid(forwarder->command, &subprocess->status, WNOHANG) == 0) {
        if (sources[1].revents)
            return false;
        dc_forward_follow_stop(forwarder);
        poll(sources, 2, -1);
        dc_forward_pending(forwarder);
    }
    dc_bystander_stop(&forwarder->bystander);
    return true;
}

void dc_subprocess_end_alike(const dc_subprocess *subprocess)
{
    if (WIFEXITED(subprocess->status))
        exit(WEXITSTATUS(subprocess->status));
    int number = WTERMSIG(subprocess->status);
    fflush(NULL);
    prctl(PR_SET_DUMPABLE, 0); /* our core would replace the command's */
    signal(number, SIG_DFL);
    raise(number);
    sigset_t others;
    sigfillset(&others);
    sigdelset(&others, number);
    sigprocmask(SIG_SETMASK, &others, NULL);
    exit(128 + number);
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

void dc_subprocess_say_not_started(const char *program, int error)
{
    dc_say("cannot run '%s': %s%s", dc_shown(program).text, strerror(error),
           error == ENOENT ? advice_for_missing(program) : "");
}
