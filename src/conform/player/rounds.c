#include "src/conform/player/rounds.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define SHORTEST_RUN_NS 5000
#define LONGEST_RUN_NS 200000

static struct {
    const dc_tool_call *calls;
    size_t count;
    uint32_t rounds, order, threads;
    dc_rounds_go_on *go_on;
    pthread_barrier_t all_there;
    pthread_mutex_t lock;
    pthread_cond_t turn_passed;
    uint64_t turn;
    _Atomic uint32_t pauses;
} run = {.lock = PTHREAD_MUTEX_INITIALIZER, .turn_passed = PTHREAD_COND_INITIALIZER};

/* On a busy machine two threads seldom run at the same moment, and a race would go unseen. So a
 * timer stops each thread every few microseconds, at whatever instruction it has reached, and the
 * others run on meanwhile. That works on a single core too. */
static _Thread_local struct {
    timer_t timer;
    long run_ns;
    uint64_t progress;
    volatile sig_atomic_t on;
} pauser;

static void pause_soon(void)
{
    timer_settime(pauser.timer, 0, &(struct itimerspec){.it_value.tv_nsec = pauser.run_ns}, NULL);
}

static void pause_here(int signal_number)
{
    (void)signal_number;
    if (!pauser.on)
        return;
    int saved = errno;
    uint64_t progress = dc_player_progress();
    if (progress != pauser.progress) {
        run.pauses++;
        nanosleep(&(struct timespec){.tv_nsec = 20000}, NULL);
        if (pauser.run_ns > SHORTEST_RUN_NS)
            pauser.run_ns -= pauser.run_ns / (pauser.run_ns > LONGEST_RUN_NS / 8 ? 2 : 8);
    } else if (pauser.run_ns < LONGEST_RUN_NS) {
        pauser.run_ns += pauser.run_ns / 2; /* the signal took all the time, or a lock did */
    }
    pauser.progress = progress;
    pause_soon();
    errno = saved;
}

static void start_pausing(void)
{
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGRTMAX - 1};
    event._sigev_un._tid = (pid_t)syscall(SYS_gettid);
    sigaction(event.sigev_signo,
              &(struct sigaction){.sa_handler = pause_here, .sa_flags = SA_RESTART}, NULL);
    pauser.run_ns = SHORTEST_RUN_NS;
    pauser.on = timer_create(CLOCK_MONOTONIC, &event, &pauser.timer) == 0;
    if (pauser.on)
        pause_soon();
}

static void stop_pausing(void)
{
    bool was_on = pauser.on;
    pauser.on = false;
    if (was_on)
        timer_delete(pauser.timer);
}

uint32_t dc_rounds_pauses(void)
{
    return run.pauses;
}

static void call_in_turn(size_t index, uint32_t round)
{
    uint64_t own_turn = (uint64_t)round * run.count + index;
    pthread_mutex_lock(&run.lock);
    while (run.turn != own_turn)
        pthread_cond_wait(&run.turn_passed, &run.lock);
    dc_player_call(&run.calls[index], round);
    run.turn++;
    pthread_cond_broadcast(&run.turn_passed);
    pthread_mutex_unlock(&run.lock);
}

static void play_rounds(uint32_t thread)
{
    bool takes_turns = run.threads > 1 && run.order == DC_IN_TURN;
    for (uint32_t round = 0;; round++) {
        bool goes_on = !run.go_on || run.go_on(thread, round) || takes_turns;
        if (!goes_on || round == run.rounds)
            return;
        for (size_t i = 0; i < run.count; i++) {
            if (run.calls[i].thread != thread)
                continue;
            if (takes_turns)
                call_in_turn(i, round);
            else
                dc_player_call(&run.calls[i], round);
        }
    }
}

static void *play_thread(void *number)
{
    uint32_t order = run.threads > 1 ? run.order : DC_IN_TURN;
    pthread_barrier_wait(&run.all_there);
    if (order == DC_APART)
        pthread_mutex_lock(&run.lock);
    if (order == DC_TOGETHER)
        start_pausing();
    play_rounds((uint32_t)(uintptr_t)number);
    stop_pausing();
    if (order == DC_APART)
        pthread_mutex_unlock(&run.lock);
    return NULL;
}

bool dc_rounds_play(uint32_t rounds, uint32_t order, dc_rounds_go_on *go_on)
{
    run.calls = dc_player_calls(DC_PART_ROUND, &run.count);
    run.rounds = rounds;
    run.order = order;
    run.go_on = go_on;
    run.turn = 0;
    uint32_t count = 1;
    for (size_t i = 0; i < run.count; i++)
        if (run.calls[i].thread >= count)
            count = run.calls[i].thread + 1;
    run.threads = count;
    pthread_barrier_init(&run.all_there, NULL, count);
    pthread_t threads[DC_ROUNDS_THREADS];
    for (uintptr_t i = 1; i < count; i++)
        if ((errno = pthread_create(&threads[i], NULL, play_thread, (void *)i)))
            return false;
    play_thread(NULL);
    for (size_t i = 1; i < count; i++)
        pthread_join(threads[i], NULL);
    pthread_barrier_destroy(&run.all_there);
    return true;
}
