#include "src/command/run/forward.h"

#include <signal.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define BATCH_MAX 64

/* Schedulers signal a job's processes one after another, and `timeout` signals its child and then
 * the group. This is how long the rest may take. */
static const struct timespec broadcast_time = {.tv_nsec = 50L * 1000 * 1000};

typedef struct signalfd_siginfo arrival;

/* The others are news of our children, or the result of our own writes. */
static bool is_from_outside(const arrival *signal)
{
    bool is_of_a_child = signal->ssi_signo == SIGCHLD && signal->ssi_code > 0;
    return !is_of_a_child && (pid_t)signal->ssi_pid != getpid();
}

static size_t read_batch(dc_forwarder *forwarder, arrival batch[BATCH_MAX])
{
    size_t count = 0;
    while (count < BATCH_MAX && read(forwarder->signals, &batch[count], sizeof *batch) > 0) {
        int number = (int)batch[count].ssi_signo;
        if (number == SIGTSTP || number == SIGTTIN || number == SIGTTOU)
            forwarder->stop_signal = number;
        else if (number == SIGCONT)
            forwarder->stop_signal = 0;
        count += is_from_outside(&batch[count]);
    }
    return count;
}

static void send_to(pid_t command, const arrival *signal)
{
    if (signal->ssi_code == SI_QUEUE)
        sigqueue(command, (int)signal->ssi_signo,
                 (union sigval){.sival_ptr = (void *)(uintptr_t)signal->ssi_ptr});
    else
        kill(command, (int)signal->ssi_signo);
}

static sigset_t set_of(int number)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, number);
    return set;
}

/* If the signal was sent to everyone, does what is left to do about it. */
static bool settle_as_broadcast(const dc_forwarder *forwarder, const arrival *signal)
{
    int number = (int)signal->ssi_signo;
    if (!dc_bystander_had(&forwarder->bystander, number))
        return false;
    /* `timeout` has sent two, which would have reached the command as one. */
    sigset_t twin = set_of(number);
    if (number < SIGRTMIN && number != SIGCHLD)
        sigtimedwait(&twin, NULL, &(struct timespec){0});
    /* In our place, a command that makes a group of its own would have led this one already. */
    if (getpgrp() == getpid() && getpgid(forwarder->command) == forwarder->command)
        kill(-forwarder->command, number);
    return true;
}

void dc_forward_pending(dc_forwarder *forwarder)
{
    arrival batch[BATCH_MAX];
    size_t count = read_batch(forwarder, batch), open = 0;
    for (size_t i = 0; i < count; i++)
        if (!settle_as_broadcast(forwarder, &batch[i]))
            batch[open++] = batch[i];
    if (open > 0)
        nanosleep(&broadcast_time, NULL);
    for (size_t i = 0; i < open; i++)
        if (!settle_as_broadcast(forwarder, &batch[i]))
            send_to(forwarder->command, &batch[i]);
}

void dc_forward_all_pending(dc_forwarder *forwarder)
{
    arrival batch[BATCH_MAX];
    size_t count = read_batch(forwarder, batch);
    for (size_t i = 0; i < count; i++) {
        dc_bystander_had(&forwarder->bystander, (int)batch[i].ssi_signo);
        send_to(forwarder->command, &batch[i]);
    }
}

void dc_forward_follow_stop(dc_forwarder *forwarder)
{
    siginfo_t state = {0};
    waitid(P_PID, (id_t)forwarder->command, &state, WSTOPPED | WNOHANG | WNOWAIT);
    if (!forwarder->stop_signal || state.si_code != CLD_STOPPED)
        return;
    sigset_t stop = set_of(forwarder->stop_signal);
    raise(forwarder->stop_signal);
    forwarder->stop_signal = 0;
    sigprocmask(SIG_UNBLOCK, &stop, NULL);
    sigprocmask(SIG_BLOCK, &stop, NULL);
}
