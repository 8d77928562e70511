#include "src/inprocess/runtime/memory/allocations.h"

#include <search.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/queue.h>

#include "src/inprocess/runtime/gpus.h"
#include "src/inprocess/runtime/memory/lock.h"

typedef struct record {
    dc_memory_block allocation; /* first, so that it serves as the key */
    LIST_ENTRY(record) links;
} record;

#define NO_OWNER UINT32_MAX
#define SEVERAL_OWNERS (UINT32_MAX - 1)

static void *by_address;
static LIST_HEAD(, record) records;
static uint64_t live_on[DC_GPUS_MAX]; /* of device memory */
static _Atomic uint32_t only_owner = NO_OWNER;
static _Atomic uint64_t added;

static int order_or_overlap(const void *left, const void *right)
{
    const dc_memory_block *a = left, *b = right;
    if (a->base >= b->base)
        return a->base - b->base >= b->size;
    return -(b->base - a->base >= a->size);
}

static record *overlapping(uint64_t base, uint64_t size)
{
    dc_memory_block key = {.base = base, .size = size};
    record **found = tfind(&key, &by_address, order_or_overlap);
    return found ? *found : NULL;
}

static void find_only_owner(void)
{
    uint32_t owner = NO_OWNER;
    for (uint32_t ordinal = 0; ordinal < DC_GPUS_MAX; ordinal++)
        if (live_on[ordinal] > 0)
            owner = owner == NO_OWNER ? ordinal : SEVERAL_OWNERS;
    only_owner = owner;
}

static void discard(record *dead)
{
    const dc_memory_block *allocation = &dead->allocation;
    if (allocation->memory == DC_MEMORY_DEVICE && --live_on[allocation->ordinal] == 0)
        find_only_owner();
    tdelete(dead, &by_address, order_or_overlap);
    LIST_REMOVE(dead, links);
    free(dead);
}

static bool insert(const dc_memory_block *allocation)
{
    record *fresh = malloc(sizeof *fresh);
    if (!fresh)
        return false;
    fresh->allocation = *allocation;
    if (!tsearch(fresh, &by_address, order_or_overlap)) {
        free(fresh);
        return false;
    }
    LIST_INSERT_HEAD(&records, fresh, links);
    if (allocation->memory == DC_MEMORY_DEVICE && ++live_on[allocation->ordinal] == 1)
        find_only_owner();
    added++;
    return true;
}

void dc_allocations_add(const dc_memory_block *allocation)
{
    if (allocation->size == 0 || allocation->ordinal >= DC_GPUS_MAX || !dc_memory_lock())
        return;
    for (record *stale; (stale = overlapping(allocation->base, allocation->size));)
        discard(stale);
    if (!insert(allocation))
        dc_memory_give_up();
    dc_memory_unlock();
}

bool dc_allocations_remove(uint64_t base, dc_memory_block *out)
{
    if (!dc_memory_lock())
        return false;
    record *found = overlapping(base, 1);
    bool begins_there = found && found->allocation.base == base;
    if (begins_there) {
        *out = found->allocation;
        discard(found);
    }
    dc_memory_unlock();
    return begins_there;
}

void dc_allocations_forget(uint32_t type, uint32_t ordinal)
{
    if (!dc_memory_lock())
        return;
    for (record *each = LIST_FIRST(&records), *next; each; each = next) {
        next = LIST_NEXT(each, links);
        if (each->allocation.type == type &&
            (ordinal == DC_EVERY_DEVICE || each->allocation.ordinal == ordinal))
            discard(each);
    }
    dc_memory_unlock();
}

bool dc_allocations_find(uint64_t address, dc_memory_block *out)
{
    if (!dc_memory_lock())
        return false;
    const record *found = overlapping(address, 1);
    if (found)
        *out = found->allocation;
    dc_memory_unlock();
    return found;
}

bool dc_allocations_lie_elsewhere(uint32_t ordinal)
{
    uint32_t owner = atomic_load_explicit(&only_owner, memory_order_relaxed);
    return owner != NO_OWNER && owner != ordinal;
}

bool dc_allocations_lie_apart(void)
{
    return only_owner == SEVERAL_OWNERS;
}

uint64_t dc_allocations_added(void)
{
    return added;
}
