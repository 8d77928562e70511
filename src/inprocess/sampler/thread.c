#include "src/inprocess/sampler/thread.h"

#include <errno.h>

#include "src/inprocess/sampler/guest.h"

dc_ways dc_thread_ways;
dc_share dc_thread_first_share;

static const dc_sample_settings *settings;
static dc_way first_way;
static pthread_key_t key;
static bool has_key;
static _Atomic unsigned alive;

static void leave(void *opaque)
{
    dc_share *share = opaque;
    dc_guest_lock();
    if (share == &dc_thread_first_share)
        dc_thread_ways.thread[first_way] = 0;
    share->thread = 0;
    alive--;
    dc_guest_unlock();
}

static dc_share *find_or_add_idle_share(void)
{
    dc_share *share = &dc_thread_first_share;
    while (share && share->thread) {
        if (!share->next && share->sequence + 1 < DC_SHARES_MAX &&
            (share->next = dc_guest_allocate(sizeof *share)))
            share->next->sequence = share->sequence + 1;
        share = share->next;
    }
    return share;
}

static void start_schedule(dc_share *share)
{
    uint32_t run = dc_schedule_start(settings, share->sequence, &share->schedule);
    for (size_t i = 0; i < DC_SAMPLE_KINDS; i++)
        dc_thread_start_run(share, &share->counters[i], run * DC_COUNTER_STEP);
    share->last_count = NULL;
    share->kernels = 0;
    share->started = true;
}

static dc_share *join(void)
{
    dc_guest_lock();
    dc_share *share = find_or_add_idle_share();
    if (share) {
        if (!share->started)
            start_schedule(share);
        share->thread = (uintptr_t)__builtin_thread_pointer();
        alive++;
    }
    dc_guest_unlock();
    if (!share)
        return NULL;
    int callers_errno = errno;
    bool is_kept = pthread_setspecific(key, share) == 0;
    errno = callers_errno;
    if (!is_kept)
        leave(share);
    else if (share == &dc_thread_first_share && first_way != DC_WAY_COUNT_LABELS)
        dc_thread_ways.thread[first_way] = share->thread;
    return is_kept ? share : NULL;
}

dc_share *dc_thread_share(void)
{
    if (!has_key)
        return NULL;
    dc_share *share = pthread_getspecific(key);
    return share ? share : join();
}

void dc_thread_restart(const dc_sample_settings *new_settings, dc_way way)
{
    has_key = has_key || pthread_key_create(&key, leave) == 0;
    dc_share *own = has_key ? pthread_getspecific(key) : NULL;
    if (own) {
        leave(own);
        pthread_setspecific(key, NULL);
    }
    settings = new_settings;
    first_way = way;
    for (dc_share *share = &dc_thread_first_share; share; share = share->next)
        share->started = false;
}

static void expect_after(dc_count *count, dc_count *next, const char *next_text)
{
    count->next = next;
    count->next_text = next_text;
}

void dc_thread_note_label(dc_share *share, dc_count *count, const char *text)
{
    if (!count->next)
        expect_after(count, count, text); /* any guess will do, and spares the short way a test */
    if (share->last_count)
        expect_after(share->last_count, count, text);
    share->last_count = count;
    _Atomic uintptr_t *way = &dc_thread_ways.thread[DC_WAY_COUNT_LABELS];
    if (share == &dc_thread_first_share && first_way == DC_WAY_COUNT_LABELS && !*way)
        *way = share->thread;
}

void dc_thread_forget_labels(void)
{
    dc_thread_ways.thread[DC_WAY_COUNT_LABELS] = 0;
    for (dc_share *share = &dc_thread_first_share; share; share = share->next)
        share->last_count = NULL;
}

bool dc_thread_any_alive(void)
{
    return alive > 0;
}

dc_count *dc_thread_count(dc_share *share, const dc_sampled_label *label)
{
    dc_count *count = share->counts ? dc_counts_find(share->counts, label) : NULL;
    if (count)
        return count;
    dc_guest_lock();
    if (!share->counts)
        share->counts = dc_guest_allocate(sizeof *share->counts);
    count = share->counts ? dc_counts_make(share->counts, label) : NULL;
    dc_guest_unlock();
    if (!count)
        DC_SAY_ONCE("the sampler is out of memory, so its summary lacks some kernels");
    return count;
}
