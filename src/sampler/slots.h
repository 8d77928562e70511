/* What is kept of a sample between its begin and its end. The id that Kokkos holds names the slot,
 * so any thread can end any sample, in any order, without a lock or a search:
 *
 *     1 bit: open    39 bits: times used    16 bits: page    8 bits: slot in the page */
#ifndef DC_SLOTS_H
#define DC_SLOTS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define DC_SLOT_OPEN (UINT64_C(1) << 63)
#define DC_SLOT_PAGES 65536u
#define DC_SLOTS_PER_PAGE 256u

typedef struct dc_slot dc_slot;

/* One thread's slots. Zeroed, it is empty. Slots are reused and never freed. */
typedef struct {
    dc_slot *free;
    _Atomic(dc_slot *) returned; /* by other threads */
} dc_slot_pool;

struct dc_slot {
    uint64_t id, child_id;
    dc_slot *next;
    dc_slot_pool *home;
    /* The rest serves fences, messages and the summary. */
    uint64_t number, began_ns;
    struct dc_label *label;
    uint32_t devid;
    bool is_first_call;
};

extern __attribute__((visibility("hidden"))) _Atomic(dc_slot *) dc_slot_pages[DC_SLOT_PAGES];

/* Gives a pool with no free slot some. False if there is no memory. */
bool dc_slots_refill(dc_slot_pool *pool);

/* From a pool that has a free slot. */
static inline dc_slot *dc_slot_open(dc_slot_pool *pool)
{
    dc_slot *slot = pool->free;
    pool->free = slot->next;
    slot->id = (slot->id + (uint64_t)DC_SLOT_PAGES * DC_SLOTS_PER_PAGE) | DC_SLOT_OPEN;
    slot->child_id = 0;
    return slot;
}

/* NULL unless `id`, which has DC_SLOT_OPEN set, is that of an open sample. */
static inline dc_slot *dc_slot_find(uint64_t id)
{
    dc_slot *page = atomic_load_explicit(&dc_slot_pages[id / DC_SLOTS_PER_PAGE % DC_SLOT_PAGES],
                                         memory_order_acquire);
    return page && page[id % DC_SLOTS_PER_PAGE].id == id ? &page[id % DC_SLOTS_PER_PAGE] : NULL;
}

/* `mine` is the calling thread's pool, or NULL. A slot always goes back to where it came from, or
 * a thread that only begins kernels would allocate for ever. */
static inline void dc_slot_close(dc_slot *slot, dc_slot_pool *mine)
{
    dc_slot_pool *home = slot->home;
    slot->id &= ~DC_SLOT_OPEN;
    if (__builtin_expect(home == mine, 1)) {
        slot->next = home->free;
        home->free = slot;
        return;
    }
    dc_slot *head = atomic_load(&home->returned);
    do
        slot->next = head;
    while (!atomic_compare_exchange_weak(&home->returned, &head, slot));
}

#endif
