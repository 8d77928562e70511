#include "src/inprocess/sampler/background.h"

#include <errno.h>
#include <semaphore.h>
#include <time.h>

#include "src/inprocess/sampler/guest.h"
#include "src/inprocess/sampler/thread.h"

#define FIRST_PAUSE_MS 100
#define LONGEST_PAUSE_MS 1000
#define LONGEST_WAIT_MS 10000

static void (*work)(bool is_final);
static sem_t wake;
static atomic_bool is_busy; /* the thread is running, or another does the final work itself */
static atomic_bool wants_final, cannot_start;

void dc_background_prepare(void (*new_work)(bool))
{
    work = new_work;
    dc_background_reset_in_child();
}

void dc_background_reset_in_child(void)
{
    sem_init(&wake, 0, 0);
    is_busy = wants_final = cannot_start = false;
}

static void pause_for(long milliseconds)
{
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    long nanoseconds = until.tv_nsec + milliseconds * 1000000;
    until = (struct timespec){until.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
    sem_timedwait(&wake, &until);
}

static void *run(void *unused)
{
    bool is_final = false, is_needed = true;
    for (long pause = FIRST_PAUSE_MS; !is_final && is_needed;) {
        pause_for(pause);
        pause = pause < LONGEST_PAUSE_MS ? pause + FIRST_PAUSE_MS : pause;
        is_final = wants_final;
        is_needed = dc_thread_any_alive();
        work(is_final);
    }
    if (is_final)
        wants_final = false;
    is_busy = false;
    return unused;
}

static void start_thread(void)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, run, NULL) == 0) {
        pthread_detach(thread);
        return;
    }
    cannot_start = true;
    is_busy = false;
    dc_say("the sampler cannot start a thread, so it saves its times only at the end");
}

void dc_background_ensure(void)
{
    if (!work || is_busy || cannot_start)
        return;
    int callers_errno = errno;
    /* For the thread to inherit; and no handler may find it busy before it exists. */
    sigset_t all, callers_mask;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &callers_mask);
    if (!atomic_exchange(&is_busy, true))
        start_thread();
    pthread_sigmask(SIG_SETMASK, &callers_mask, NULL);
    errno = callers_errno;
}

void dc_background_wake(void)
{
    sem_post(&wake);
}

bool dc_background_finish(void)
{
    if (!work)
        return true;
    int callers_errno = errno;
    wants_final = true;
    dc_background_wake();
    for (int waited = 0; wants_final && waited < LONGEST_WAIT_MS; waited++) {
        if (atomic_exchange(&is_busy, true)) {
            nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
            continue;
        }
        if (wants_final)
            work(true);
        wants_final = is_busy = false;
    }
    errno = callers_errno;
    return !wants_final;
}
