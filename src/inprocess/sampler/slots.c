#include "src/inprocess/sampler/slots.h"

#include "src/inprocess/sampler/guest.h"

_Atomic(dc_sample_slot *) dc_slot_pages[DC_SLOT_PAGES];
static unsigned page_count;

static dc_sample_slot *add_page(struct dc_share *share)
{
    dc_sample_slot *page = dc_guest_allocate(DC_SLOTS_PER_PAGE * sizeof *page);
    if (!page)
        return NULL;
    for (unsigned i = 0; i < DC_SLOTS_PER_PAGE; i++)
        page[i] = (dc_sample_slot){.id = page_count * DC_SLOTS_PER_PAGE + i,
                                   .next = i + 1 < DC_SLOTS_PER_PAGE ? &page[i + 1] : NULL,
                                   .share = share};
    atomic_store(&dc_slot_pages[page_count++], page);
    return page;
}

dc_sample_slot *dc_slots_collect(struct dc_share *share, dc_slot_home *home)
{
    dc_sample_slot *list = atomic_exchange(home, NULL);
    if (!list) {
        dc_guest_lock();
        list = page_count < DC_SLOT_PAGES ? add_page(share) : NULL;
        dc_guest_unlock();
    }
    return list;
}
