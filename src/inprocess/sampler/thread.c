#include "src/inprocess/sampler/thread.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>

#include "src/inprocess/sampler/guest.h"

DC_THREAD_LOCAL dc_sampler_thread dc_self;

static dc_share *shares; /* in the order of their streams */
static pthread_key_t exit_key;
static bool has_exit_key;

static void leave(void *unused)
{
    (void)unused;
    dc_share *share = dc_self.share;
    if (!share)
        return;
    if (share->lanes_lent)
        memcpy(share->lanes, dc_self.lanes, sizeof share->lanes);
    share->free_slots = dc_self.free_slots;
    dc_self = (dc_sampler_thread){0};
    dc_guest_lock();
    share->in_use = false;
    dc_guest_unlock();
}

static dc_share *find_or_add_idle_share(void)
{
    dc_share **link = &shares;
    uint32_t stream = 0;
    for (; *link && (*link)->in_use; link = &(*link)->next)
        stream++;
    /* The last stream's ids are left for kernels that get no share. */
    if (!*link && stream < DC_SCHEDULE_STREAMS - 1 && (*link = dc_guest_allocate(sizeof **link)))
        (*link)->stream = stream;
    return *link;
}

/* If this fails, the share is merely never reused. */
static void leave_at_thread_exit(dc_share *share)
{
    int callers_errno = errno;
    has_exit_key = has_exit_key || pthread_key_create(&exit_key, leave) == 0;
    if (has_exit_key)
        pthread_setspecific(exit_key, share);
    errno = callers_errno;
}

dc_share *dc_thread_join(const dc_sample_settings *settings, bool lend_lanes)
{
    dc_guest_lock();
    dc_share *share = dc_self.share = find_or_add_idle_share();
    if (share) {
        if (!share->started)
            dc_schedule_start(settings, share->stream, share->lanes, &share->schedule);
        share->in_use = share->started = true;
        dc_self.free_slots = share->free_slots;
        share->lanes_lent = lend_lanes;
        if (lend_lanes)
            memcpy(dc_self.lanes, share->lanes, sizeof share->lanes);
        leave_at_thread_exit(share);
    }
    dc_guest_unlock();
    return share;
}

void dc_thread_restart(void)
{
    leave(NULL);
    dc_guest_lock();
    for (dc_share *share = shares; share; share = share->next)
        share->started = false;
    dc_guest_unlock();
}
