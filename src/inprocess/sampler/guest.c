#include "src/inprocess/sampler/guest.h"

#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void dc_guest_lock(void)
{
    pthread_mutex_lock(&lock);
}

void dc_guest_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

__attribute__((constructor)) static void hold_lock_across_fork(void)
{
    pthread_atfork(dc_guest_lock, dc_guest_unlock, dc_guest_unlock);
}

void *dc_guest_allocate(size_t size)
{
    int callers_errno = errno;
    void *memory = calloc(1, size);
    errno = callers_errno;
    return memory;
}

uint64_t dc_guest_now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000u + (uint64_t)now.tv_nsec;
}

void dc_guest_trace(const char *format, ...)
{
    int callers_errno = errno;
    /* Past the stream, so that a failure of ours leaves no error on it. */
    fflush(stdout);
    va_list arguments;
    va_start(arguments, format);
    dc_say_on(STDOUT_FILENO, "KokkosP: ", format, arguments);
    va_end(arguments);
    errno = callers_errno;
}
