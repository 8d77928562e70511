#include "src/conform/player/host.h"

#include <limits.h>
#include <linux/capability.h>
#include <locale.h>
#include <malloc.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define CLASSIC_SIGNALS 32
#define ID_BITS ((uint64_t)1 << 26)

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
static _Atomic uint64_t *seen_ids;

static void read_state(host_state *state)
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
    read_state(&remembered);
    if (!(seen_ids = calloc(ID_BITS / 64, sizeof *seen_ids)))
        abort();
}

void dc_host_compare(dc_host_changes *changed)
{
    host_state now = {0};
    read_state(&now);
    changed->rand |= memcmp(now.generator, remembered.generator, sizeof generator) != 0;
    changed->locale |=
        strcmp(now.locale, remembered.locale) || now.thread_locale != remembered.thread_locale;
    changed->directory |= strcmp(now.directory, remembered.directory) != 0;
    changed->signals |= memcmp(now.handlers, remembered.handlers, sizeof now.handlers) != 0;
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

bool dc_host_lock_directory(void)
{
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct rights[_LINUX_CAPABILITY_U32S_3];
    if (syscall(SYS_capget, &header, rights) == 0) {
        rights[0].effective &= ~(1u << CAP_DAC_OVERRIDE);
        rights[0].permitted &= ~(1u << CAP_DAC_OVERRIDE);
        syscall(SYS_capset, &header, rights);
    }
    return chmod(".", 0500) == 0 && mkdir("writable", 0700) != 0;
}

bool dc_host_id_repeats(uint64_t id)
{
    uint64_t bit = (uint64_t)1 << id % 64;
    return atomic_fetch_or_explicit(&seen_ids[id % ID_BITS / 64], bit, memory_order_relaxed) & bit;
}
