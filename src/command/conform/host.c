#include "src/command/conform/host.h"

#include <limits.h>
#include <locale.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define CLASSIC_SIGNALS 32

typedef struct {
    int32_t generator[32];
    char locale[512];
    locale_t thread_locale;
    char directory[PATH_MAX];
    void (*handlers[CLASSIC_SIGNALS])(int);
} host_state;

/* rand() keeps its state here, where a change shows without a number being drawn. */
static int32_t generator[32];
static host_state remembered;

static void take_stock(host_state *state)
{
    memcpy(state->generator, generator, sizeof generator);
    snprintf(state->locale, sizeof state->locale, "%s", setlocale(LC_ALL, NULL));
    state->thread_locale = uselocale((locale_t)0);
    if (!getcwd(state->directory, sizeof state->directory))
        state->directory[0] = '\0';
    for (int number = 1; number < CLASSIC_SIGNALS; number++) {
        struct sigaction action;
        state->handlers[number] = sigaction(number, NULL, &action) ? NULL : action.sa_handler;
    }
}

void dc_host_remember(void)
{
    initstate(0x5EED1E55, (char *)generator, sizeof generator);
    take_stock(&remembered);
}

void dc_host_compare(bool changed[DC_HOST_PARTS])
{
    host_state now = {0};
    take_stock(&now);
    changed[DC_HOST_RAND] |= memcmp(now.generator, remembered.generator, sizeof generator) != 0;
    changed[DC_HOST_LOCALE] |=
        strcmp(now.locale, remembered.locale) || now.thread_locale != remembered.thread_locale;
    changed[DC_HOST_DIRECTORY] |= strcmp(now.directory, remembered.directory) != 0;
    changed[DC_HOST_SIGNALS] |= memcmp(now.handlers, remembered.handlers, sizeof now.handlers) != 0;
}

uint64_t dc_host_memory(void)
{
    unsigned long long pages = 0;
    FILE *file = fopen("/proc/self/statm", "re");
    if (!file)
        return 0;
    bool known = fscanf(file, "%*u %*u %*u %*u %*u %llu", &pages) == 1;
    fclose(file);
#if __GLIBC_PREREQ(2, 33)
    uint64_t free_bytes = mallinfo2().fordblks;
#else
    uint64_t free_bytes = (unsigned)mallinfo().fordblks;
#endif
    return known ? pages * (uint64_t)getpagesize() - free_bytes : 0;
}

double dc_seconds(clockid_t clock)
{
    struct timespec now;
    return clock_gettime(clock, &now) ? 0 : (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}
