#include "src/inprocess/sampler/guest.h"

#include <errno.h>
#include <stdarg.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#define CACHE_LINE 64
#define CHUNK_BYTES ((size_t)256 << 10)

static dc_guest_mutex lock = {.mutex = PTHREAD_MUTEX_INITIALIZER};

void dc_guest_mutex_lock(dc_guest_mutex *mutex)
{
    sigset_t all, mask;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &mask);
    pthread_mutex_lock(&mutex->mutex);
    mutex->holders_mask = mask;
}

void dc_guest_mutex_unlock(dc_guest_mutex *mutex)
{
    sigset_t mask = mutex->holders_mask;
    pthread_mutex_unlock(&mutex->mutex);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
}

void dc_guest_lock(void)
{
    dc_guest_mutex_lock(&lock);
}

void dc_guest_unlock(void)
{
    dc_guest_mutex_unlock(&lock);
}

__attribute__((constructor)) static void hold_lock_across_fork(void)
{
    pthread_atfork(dc_guest_lock, dc_guest_unlock, dc_guest_unlock);
}

void *dc_guest_map(size_t size)
{
    int callers_errno = errno;
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    errno = callers_errno;
    return memory == MAP_FAILED ? NULL : memory;
}

void *dc_guest_allocate(size_t size)
{
    static char *chunk;
    static size_t used;
    size = (size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    if (size > CHUNK_BYTES / 4)
        return dc_guest_map(size);
    if (!chunk || used + size > CHUNK_BYTES) {
        chunk = dc_guest_map(CHUNK_BYTES);
        used = 0;
    }
    used += size;
    return chunk ? chunk + used - size : NULL;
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
