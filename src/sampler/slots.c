#include "src/sampler/slots.h"

#include "src/sampler/guest.h"

_Atomic(dc_slot *) dc_slot_pages[DC_SLOT_PAGES];
static unsigned page_count;

static dc_slot *add_page(dc_slot_pool *pool)
{
    dc_slot *page = dc_guest_allocate(DC_SLOTS_PER_PAGE * sizeof *page);
    if (!page)
        return NULL;
    for (unsigned i = 0; i < DC_SLOTS_PER_PAGE; i++)
        page[i] = (dc_slot){.id = page_count * DC_SLOTS_PER_PAGE + i,
                            .next = i + 1 < DC_SLOTS_PER_PAGE ? &page[i + 1] : NULL,
                            .home = pool};
    atomic_store(&dc_slot_pages[page_count++], page);
    return page;
}

bool dc_slots_refill(dc_slot_pool *pool)
{
    pool->free = atomic_exchange(&pool->returned, NULL);
    if (!pool->free) {
        dc_guest_lock();
        pool->free = page_count < DC_SLOT_PAGES ? add_page(pool) : NULL;
        dc_guest_unlock();
    }
    return pool->free != NULL;
}
