/* Each thread's share of the sampler. A thread that ends leaves its share to the next that starts,
 * so memory follows the most threads at once, and short-lived threads still complete periods. */
#ifndef DC_THREAD_H
#define DC_THREAD_H

#include "src/inprocess/sampler/schedule.h"
#include "src/inprocess/sampler/slots.h"

typedef struct dc_share {
    dc_slot_home slots;
    dc_slot *free_slots; /* while no thread has the share */
    dc_schedule schedule;
    dc_id_lane lanes[DC_SAMPLE_KINDS]; /* unless they are lent to dc_self */
    bool lanes_lent, in_use, started;
    uint32_t stream;
    struct dc_share *next;
} dc_share;

/* Static thread-local storage is the only kind that costs no call. A library that is loaded late
 * draws it from a reserve of a few hundred bytes, so everything else lives behind `share`. */
typedef struct {
    dc_id_lane lanes[DC_SAMPLE_KINDS]; /* stopped at 0, unless a share has lent its own */
    dc_slot *free_slots;
    dc_share *share;
} dc_sampler_thread;

#define DC_THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))
extern __attribute__((visibility("hidden"))) DC_THREAD_LOCAL dc_sampler_thread dc_self;

/* Gives the calling thread, which has none, a share. With `lend_lanes`, kernels before a stop need
 * nothing but dc_self. NULL if there is no memory. */
dc_share *dc_thread_join(const dc_sample_settings *settings, bool lend_lanes);

/* Makes the calling thread, and all that join later, start from the beginning of a schedule. */
void dc_thread_restart(void);

/* For a slot of any thread. */
static inline void dc_thread_close_slot(dc_slot *slot)
{
    slot->id &= ~DC_SLOT_OPEN;
    if (__builtin_expect((void *)slot->home == dc_self.share, 1)) { /* its first member */
        slot->next = dc_self.free_slots;
        dc_self.free_slots = slot;
    } else {
        dc_slots_send_home(slot);
    }
}

static inline dc_id_lane *dc_thread_lanes(dc_share *share)
{
    return share->lanes_lent ? dc_self.lanes : share->lanes;
}

#endif
