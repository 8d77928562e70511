#include "src/inprocess/runtime/aside.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct {
    void (*task)(void *data);
    sem_t ended;
    atomic_int users;
    max_align_t data[];
} handover;

static void leave(handover *shared)
{
    if (atomic_fetch_sub(&shared->users, 1) > 1)
        return;
    sem_destroy(&shared->ended);
    free(shared);
}

static void *work(void *argument)
{
    handover *shared = argument;
    shared->task(shared->data);
    sem_post(&shared->ended);
    leave(shared);
    return NULL;
}

/* The program's signals must not be handled on a thread that it does not know. */
static bool start(handover *shared)
{
    sigset_t all, before;
    pthread_t thread;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = pthread_create(&thread, NULL, work, shared) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (started)
        pthread_detach(thread);
    return started;
}

static bool wait_for(handover *shared, int milliseconds)
{
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    long long nanoseconds = deadline.tv_nsec + milliseconds * 1000000LL;
    deadline.tv_sec += nanoseconds / 1000000000;
    deadline.tv_nsec = nanoseconds % 1000000000;
    while (sem_timedwait(&shared->ended, &deadline) != 0)
        if (errno != EINTR)
            return false;
    return true;
}

bool dc_aside_run(void (*task)(void *data), void *data, size_t size, int milliseconds)
{
    int callers_errno = errno, cancelling;
    handover *shared = malloc(sizeof *shared + size);
    if (!shared)
        return false;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancelling);
    shared->task = task;
    atomic_init(&shared->users, 2);
    sem_init(&shared->ended, 0, 0);
    memcpy(shared->data, data, size);
    bool started = start(shared), ended = started && wait_for(shared, milliseconds);
    if (ended)
        memcpy(data, shared->data, size);
    if (!started)
        shared->users--;
    leave(shared);
    pthread_setcancelstate(cancelling, NULL);
    errno = callers_errno;
    return ended;
}
