#include "src/sim/model/process.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define COULD_NOT_CHECK 3

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void sim_lock(void)
{
    pthread_mutex_lock(&lock);
}

void sim_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

__attribute__((constructor)) static void lock_around_forks(void)
{
    pthread_atfork(sim_lock, sim_unlock, sim_unlock);
}

void *sim_resized(void *array, size_t count, size_t size)
{
    void *resized = reallocarray(array, count ? count : 1, size);
    if (!resized)
        sim_stop("the host is out of memory");
    return resized;
}

void *sim_zeroed(size_t size)
{
    return memset(sim_resized(NULL, size, 1), 0, size);
}

/* Exit handlers are skipped: the program's would call the runtime again, from within a call. */
static _Noreturn void leave(void)
{
    fflush(stdout);
    fflush(stderr);
    _exit(COULD_NOT_CHECK);
}

void sim_stop(const char *format, ...)
{
    char reason[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    fprintf(stderr, "devcheck: simulated node: %s\n", reason);
    leave();
}

/* False if it was listed already. The file stays locked until this process has spoken and ended,
 * since a launcher kills the other ranks as soon as one ends. */
static bool list_as_missing(const char *call)
{
    const char *directory = getenv("DEVCHECK_OUT");
    char path[PATH_MAX], line[512];
    if (!directory || !*directory)
        return true;
    snprintf(path, sizeof path, "%s/missing-calls", directory);
    FILE *file = fopen(path, "a+e");
    if (!file)
        return true;
    flock(fileno(file), LOCK_EX);
    while (fgets(line, sizeof line, file)) {
        line[strcspn(line, "\n")] = '\0';
        if (!strcmp(line, call))
            return false;
    }
    dprintf(fileno(file), "%s\n", call);
    return true;
}

void sim_stop_for_call(const char *call)
{
    if (!list_as_missing(call))
        leave();
    /* It gives the driver's private interface, and is the first call that NVIDIA's runtime makes.
     */
    if (!strcmp(call, "cuGetExportTable"))
        sim_stop("%s has a static CUDA runtime, or calls a library with one such as cuBLAS, and "
                 "that needs a real driver (cuGetExportTable); link with `nvcc -cudart shared`",
                 program_invocation_short_name);
    sim_stop("%s called %s, which is not simulated, and was stopped", program_invocation_short_name,
             call);
}

void sim_stop_for_library(const char *library)
{
    if (!list_as_missing(library))
        leave();
    sim_stop("%s needs %s, which this node lacks; `--simulate cuda:N` has CUDA 12 and 13, and "
             "`--simulate hip:N` has ROCm 5 to 7",
             program_invocation_short_name, library);
}
