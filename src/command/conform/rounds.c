#include "src/command/conform/rounds.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "src/command/conform/host.h"
#include "src/command/conform/player.h"

#define ENOUGH_CPU_SECONDS 0.4
#define ENOUGH_SECONDS 10.0
#define ENOUGH_PAUSES 3000
#define SHORTEST_RUN_NS 5000
#define LONGEST_RUN_NS 200000

static struct {
    const dc_scenario *scenario;
    dc_trace *trace;
    uint32_t threads;
    double started, cpu_before;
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
    uint64_t progress = dc_player_lane()->progress;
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

static void play_in_turn(size_t index, uint32_t round)
{
    uint64_t own_turn = (uint64_t)round * run.scenario->program.count + index;
    pthread_mutex_lock(&run.lock);
    while (run.turn != own_turn)
        pthread_cond_wait(&run.turn_passed, &run.lock);
    dc_player_step(index, round);
    run.turn++;
    pthread_cond_broadcast(&run.turn_passed);
    pthread_mutex_unlock(&run.lock);
}

static void mark_memory(uint32_t rounds)
{
    uint64_t *marks = run.trace->memory;
    memmove(marks, marks + 1, (DC_MEMORY_MARKS - 1) * sizeof *marks);
    marks[DC_MEMORY_MARKS - 1] = dc_host_memory();
    run.trace->memory_rounds = rounds;
}

static bool has_played_enough(uint32_t rounds)
{
    if (rounds & (rounds - 1)) /* the clocks are slow to read */
        return run.pauses >= ENOUGH_PAUSES;
    if (run.scenario->watch == DC_WATCH_MEMORY && run.threads == 1)
        mark_memory(rounds);
    return run.scenario->order != DC_APART &&
           (dc_seconds(CLOCK_PROCESS_CPUTIME_ID) - run.cpu_before > ENOUGH_CPU_SECONDS ||
            dc_seconds(CLOCK_MONOTONIC) - run.started > ENOUGH_SECONDS);
}

static void play_rounds(uint32_t thread)
{
    const dc_program *program = &run.scenario->program;
    bool takes_turns = run.threads > 1 && run.scenario->order == DC_IN_TURN;
    size_t own[DC_STEPS_MAX], count = 0;
    for (size_t i = 0; i < program->count; i++)
        if (program->steps[i].thread == thread)
            own[count++] = i;
    for (uint32_t round = 0; round <= run.scenario->repeats; round++) {
        dc_player_lane()->rounds = round + 1;
        for (size_t i = 0; i < count; i++)
            (takes_turns ? play_in_turn : dc_player_step)(own[i], round);
        if (!takes_turns && has_played_enough(round + 1))
            return;
    }
}

static void *play_thread(void *number)
{
    uint32_t thread = (uint32_t)(uintptr_t)number;
    uint32_t order = run.threads > 1 ? run.scenario->order : DC_IN_TURN;
    dc_player_become(thread);
    pthread_barrier_wait(&run.all_there);
    if (order == DC_APART)
        pthread_mutex_lock(&run.lock);
    if (order == DC_TOGETHER)
        start_pausing();
    play_rounds(thread);
    stop_pausing();
    if (order == DC_APART)
        pthread_mutex_unlock(&run.lock);
    return NULL;
}

bool dc_rounds_play(const dc_scenario *scenario, dc_trace *trace)
{
    run.scenario = scenario;
    run.trace = trace;
    run.threads = dc_program_threads(&scenario->program);
    run.started = dc_seconds(CLOCK_MONOTONIC);
    run.cpu_before = dc_seconds(CLOCK_PROCESS_CPUTIME_ID);
    pthread_barrier_init(&run.all_there, NULL, run.threads);
    pthread_t threads[DC_THREADS_MAX];
    uint32_t count = run.threads;
    for (uintptr_t i = 1; i < count; i++)
        if ((errno = pthread_create(&threads[i], NULL, play_thread, (void *)i)))
            return false;
    play_thread(NULL);
    for (size_t i = 1; i < count; i++)
        pthread_join(threads[i], NULL);
    return true;
}
