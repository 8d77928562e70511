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

typedef struct dc_sample_slot dc_sample_slot;

/* Where a thread's slots come back to from elsewhere. Slots are reused and never freed. */
typedef _Atomic(dc_sample_slot *) dc_slot_home;

struct dc_sample_slot {
    uint64_t child_id, id;
    dc_sample_slot *next;
    struct dc_share *share;
    /* The rest serves fences, messages and the summary. */
    uint64_t number, began_ns, gpu_sample;
    struct dc_sampled_label *label;
    uint32_t devid;
    bool is_first_call;
};

extern __attribute__((visibility("hidden"))) _Atomic(dc_sample_slot *) dc_slot_pages[DC_SLOT_PAGES];

/* A list of free slots: those that have come home, or else new ones. NULL if there is no memory. */
dc_sample_slot *dc_slots_collect(struct dc_share *share, dc_slot_home *home);

/* Takes the first slot of a list that has one. */
static inline dc_sample_slot *dc_slots_open(dc_sample_slot **list)
{
    dc_sample_slot *slot = *list;
    *list = slot->next;
    slot->id = (slot->id + (uint64_t)DC_SLOT_PAGES * DC_SLOTS_PER_PAGE) | DC_SLOT_OPEN;
    slot->child_id = 0;
    return slot;
}

/* NULL unless `id`, which has DC_SLOT_OPEN set, is that of an open sample. */
static inline dc_sample_slot *dc_slots_find(uint64_t id)
{
    dc_sample_slot *page = atomic_load_explicit(
        &dc_slot_pages[id / DC_SLOTS_PER_PAGE % DC_SLOT_PAGES], memory_order_acquire);
    return page && page[id % DC_SLOTS_PER_PAGE].id == id ? &page[id % DC_SLOTS_PER_PAGE] : NULL;
}

/* A slot must go back to the thread that it came from, or one that only begins kernels would
 * allocate for ever. */
static inline void dc_slots_send_home(dc_sample_slot *slot, dc_slot_home *home)
{
    dc_sample_slot *head = atomic_load(home);
    do
        slot->next = head;
    while (!atomic_compare_exchange_weak(home, &head, slot));
}

#endif
