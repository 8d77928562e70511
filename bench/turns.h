/* How a program takes its turns in a paired benchmark; see paired.c. C11 or C++. */
#ifndef BENCH_TURNS_H
#define BENCH_TURNS_H

#include <sched.h>
#include <stdbool.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* Does `count` operations, and returns the nanoseconds that they took. */
typedef double bench_turn(long count, void *context);

static inline double bench_now_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static inline bool bench_is_paired(void)
{
    return getenv("BENCH_SOCKET");
}

/* Call after start-up, so that a runtime's own threads are not pinned with this one. */
static inline void bench_pin(int cpu)
{
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(cpu, &one);
    if (sched_setaffinity(0, sizeof one, &one))
        abort();
}

/* Answers each count with the time of one operation, until the benchmark hangs up. */
static inline void bench_take_turns(bench_turn *turn, void *context, bool pinned)
{
    const char *socket = getenv("BENCH_SOCKET"), *cpu = getenv("BENCH_CPU");
    if (!socket || !cpu)
        abort();
    if (pinned)
        bench_pin((int)strtol(cpu, NULL, 10));
    int descriptor = (int)strtol(socket, NULL, 10);
    for (long count; read(descriptor, &count, sizeof count) == sizeof count;) {
        turn(count / 8 + 1, context); /* another process has just had the core and the GPU */
        double each = turn(count, context) / (double)count;
        if (write(descriptor, &each, sizeof each) != sizeof each)
            return;
    }
}

#endif
