#include "src/inprocess/runtime/memory/layouts.h"

#include <stdatomic.h>
#include <stdlib.h>

#define BUCKETS 4093

/* Entries are only ever added, so readers need no lock. */
typedef struct entry {
    struct entry *next;
    const void *function;
    uint64_t era;
    dc_layout layout;
} entry;

static entry *_Atomic buckets[BUCKETS];

const dc_layout *dc_layouts_get(const void *function, uint64_t era,
                                void (*ask)(const void *kernel, dc_layout *out), const void *kernel)
{
    entry *_Atomic *bucket = &buckets[((uintptr_t)function + era) % BUCKETS];
    entry *found = *bucket;
    while (found && (found->function != function || found->era != era))
        found = found->next;
    if (!found) {
        if (!(found = calloc(1, sizeof *found)))
            return NULL;
        found->function = function;
        found->era = era;
        ask(kernel, &found->layout);
        while (!atomic_compare_exchange_weak(bucket, &found->next, found))
            continue;
    }
    return found->layout.is_known ? &found->layout : NULL;
}
