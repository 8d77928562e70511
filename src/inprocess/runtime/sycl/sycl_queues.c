#include "src/inprocess/runtime/sycl/sycl_queues.h"

#include <stdatomic.h>
#include <stddef.h>

#include "src/base/text/hash.h"

#define PROBES_MAX 64

/* An entry keeps its handle for ever, so a search never meets a gap. */
typedef struct {
    const void *_Atomic handle;
    atomic_uint references;
    dc_sycl_queue queue;
} entry;

static entry entries[2 * DC_SYCL_QUEUES_MAX];
static atomic_uint_fast64_t made;

static entry *entry_of(const void *handle, bool adds)
{
    size_t first = (size_t)((uintptr_t)handle * DC_HASH_MULTIPLIER >> 32);
    for (size_t i = 0; i < PROBES_MAX; i++) {
        entry *candidate = &entries[(first + i) % (2 * DC_SYCL_QUEUES_MAX)];
        const void *there = candidate->handle;
        if (!there && (!adds || atomic_compare_exchange_strong(&candidate->handle, &there, handle)))
            return adds ? candidate : NULL;
        if (there == handle)
            return candidate;
    }
    return NULL;
}

void dc_sycl_queues_add(const void *handle, const void *device)
{
    entry *added = entry_of(handle, true);
    uint64_t number = ++made;
    if (added) {
        added->queue = (dc_sycl_queue){device, number};
        added->references = 1;
    }
}

bool dc_sycl_queues_find(const void *handle, dc_sycl_queue *out)
{
    const entry *found = entry_of(handle, false);
    if (!found || found->references == 0)
        return false;
    *out = found->queue;
    return true;
}

void dc_sycl_queues_retain(const void *handle)
{
    entry *found = entry_of(handle, false);
    if (found)
        found->references++;
}

bool dc_sycl_queues_release(const void *handle, dc_sycl_queue *out)
{
    dc_sycl_queue queue;
    if (!dc_sycl_queues_find(handle, &queue) || --entry_of(handle, false)->references > 0)
        return false;
    *out = queue;
    return true;
}

bool dc_sycl_queues_were_made(void)
{
    return made > 0;
}
