#include "src/inprocess/runtime/memory/layouts.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "src/base/text/hash.h"

#define BUCKETS 4096

/* Entries are only ever added, so readers need no lock. */
typedef struct entry {
    struct entry *next;
    uint64_t key;
    dc_layout layout;
} entry;

static entry *_Atomic buckets[BUCKETS];

const dc_layout *dc_layouts_get(uint64_t key, void (*ask)(const void *kernel, dc_layout *out),
                                const void *kernel)
{
    entry *_Atomic *bucket = &buckets[dc_hash_bytes(DC_HASH_START, &key, sizeof key) % BUCKETS];
    entry *found = *bucket;
    while (found && found->key != key)
        found = found->next;
    if (!found) {
        if (!(found = calloc(1, sizeof *found)))
            return NULL;
        found->key = key;
        ask(kernel, &found->layout);
        while (!atomic_compare_exchange_weak(bucket, &found->next, found))
            continue;
    }
    return found->layout.is_known ? &found->layout : NULL;
}
