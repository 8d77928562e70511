#include "src/sim/kernel.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct registration {
    const void *stub;
    const char *name;
    struct registration *next;
} registration;

static registration *_Atomic registrations;

static void *exported(const char *name, const char *suffix)
{
    char symbol[512];
    snprintf(symbol, sizeof symbol, "%s%s", name, suffix);
    return dlsym(RTLD_DEFAULT, symbol);
}

sim_kernel sim_kernel_named(const char *name)
{
    return (sim_kernel){exported(name, "_on_host"), exported(name, "_argument_sizes")};
}

void sim_kernel_register(const void *stub, const char *name)
{
    registration *entry = malloc(sizeof *entry);
    if (!entry)
        abort();
    *entry = (registration){stub, name, registrations};
    while (!atomic_compare_exchange_weak(&registrations, &entry->next, entry))
        continue;
}

sim_kernel sim_kernel_of(const void *stub)
{
    for (const registration *entry = registrations; entry; entry = entry->next)
        if (entry->stub == stub)
            return sim_kernel_named(entry->name);
    return (sim_kernel){NULL, NULL};
}
