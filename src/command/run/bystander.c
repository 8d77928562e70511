#include "src/command/run/bystander.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "src/base/system/clock.h"

/* A signal that nobody has asked about by then did not reach `run`, as with `pkill -P`. */
#define REMEMBERED_SECONDS 3
/* Only a bystander that was stopped takes this long. */
#define ANSWER_MILLISECONDS 5000

typedef struct {
    unsigned count;
    double last;
} arrivals;

typedef struct {
    int signal;
    bool had;
} answer;

static void forget_if_old(arrivals *signal)
{
    if (dc_clock_seconds(CLOCK_MONOTONIC) - signal->last > REMEMBERED_SECONDS)
        signal->count = 0;
}

static void note_arrivals(int signals, arrivals seen[NSIG])
{
    for (struct signalfd_siginfo info; read(signals, &info, sizeof info) > 0;) {
        arrivals *signal = &seen[info.ssi_signo];
        forget_if_old(signal);
        /* Only real-time signals queue; two of any other may have reached `run` as one. */
        signal->count = (int)info.ssi_signo >= SIGRTMIN ? signal->count + 1 : 1;
        signal->last = dc_clock_seconds(CLOCK_MONOTONIC);
    }
}

static _Noreturn void answer_until_closed(int socket)
{
    arrivals seen[NSIG] = {0};
    sigset_t all;
    sigfillset(&all);
    int signals = signalfd(-1, &all, SFD_NONBLOCK);
    struct pollfd sources[] = {{socket, POLLIN, 0}, {signals, POLLIN, 0}};
    for (;;) {
        poll(sources, 2, -1);
        note_arrivals(signals, seen);
        if (!sources[0].revents)
            continue;
        answer reply = {0};
        if (recv(socket, &reply.signal, sizeof reply.signal, 0) <= 0)
            _exit(0);
        forget_if_old(&seen[reply.signal]);
        reply.had = seen[reply.signal].count > 0;
        seen[reply.signal].count -= reply.had;
        send(socket, &reply, sizeof reply, MSG_NOSIGNAL);
    }
}

/* `pkill devcheck` must miss the bystander, since it misses the command; `pkill -f app` must hit
 * it, since it hits the command. So it keeps the command's words and drops ours. */
static void drop_our_name(const char *first_word)
{
    prctl(PR_SET_NAME, "bystander");
    if (first_word > program_invocation_name)
        memset(program_invocation_name, ' ', (size_t)(first_word - program_invocation_name));
}

bool dc_bystander_start(const char *first_word, dc_bystander *out)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    pid_t pid = fork();
    if (pid == 0) {
        close(ends[0]);
        drop_our_name(first_word);
        answer_until_closed(ends[1]);
    }
    close(ends[1]);
    if (pid < 0)
        close(ends[0]);
    else
        *out = (dc_bystander){pid, ends[0]};
    return pid > 0;
}

bool dc_bystander_had(const dc_bystander *bystander, int signal)
{
    answer reply = {0};
    struct pollfd source = {bystander->socket, POLLIN, 0};
    send(bystander->socket, &signal, sizeof signal, MSG_NOSIGNAL);
    /* An answer about another signal is one that came too late. */
    while (reply.signal != signal)
        if (poll(&source, 1, ANSWER_MILLISECONDS) <= 0 ||
            recv(bystander->socket, &reply, sizeof reply, 0) <= 0)
            return false;
    return reply.had;
}

void dc_bystander_stop(const dc_bystander *bystander)
{
    close(bystander->socket);
    kill(bystander->pid, SIGKILL);
    waitpid(bystander->pid, NULL, 0);
}
