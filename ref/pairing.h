/* Pairs begins with ends. Inline, because this is all that most kernels cost. */
#ifndef DC_PAIRING_H
#define DC_PAIRING_H

#include "check/judge.h"

static inline dc_open *dc_slot_take(dc_check *check)
{
    dc_open *open = check->free;
    if (open) {
        check->free = open->next_free;
        open->handle = (open->handle ^ 1) + DC_OPEN_MAX;
        return open;
    }
    if (check->slots_used == DC_OPEN_MAX)
        return NULL;
    open = &check->open[check->slots_used];
    open->handle = DC_OPEN_MAX + check->slots_used++;
    return open;
}

static inline dc_open *dc_slot_find(dc_check *check, uint64_t handle)
{
    uint32_t slot = handle % DC_OPEN_MAX;
    return slot < check->slots_used && check->open[slot].handle == handle ? &check->open[slot]
                                                                          : NULL;
}

static inline void dc_slot_release(dc_check *check, dc_open *open)
{
    open->handle ^= 1; /* no handle leads here now, since each names its slot */
    open->must_end = false;
    open->next_free = check->free;
    check->free = open;
}

/* The handle is never 0, and `handle % DC_OPEN_MAX` is unique among open callbacks. */
static inline uint64_t dc_check_begin(dc_check *check, dc_thread *thread, dc_call call,
                                      const char *label, uint32_t devid)
{
    check->totals.events++;
    check->totals.begun[call]++;
    dc_open *open = dc_slot_take(check);
    if (!open) {
        dc_check_note(check, &check->totals.too_many_open);
        return DC_UNTRACKED;
    }
    open->outer = thread->innermost;
    thread->innermost = open->handle;
    open->call = call;
    open->devid = devid;
    open->witnessed = open->faulted = false;
    open->must_end = true;
    dc_label_set(&open->label, label);

    /* An id that was sound the last time, and has been its instance's since, says nothing new. */
    open->instance = check->recent[devid % DC_RECENT_MAX];
    if (!open->instance || open->instance->sound_ids[call == DC_CALL_FENCE] != devid)
        dc_instances_read_id(check, open);
    if (open->instance)
        open->instance->begun[call]++;
    if (check->options.forbid_default_instance)
        dc_judge_default_instance(check, thread, open, label);
    return open->handle;
}

/* On any thread and in any order. False if the handle is not that of an open callback. */
static inline bool dc_check_end(dc_check *check, dc_thread *thread, dc_call call, uint64_t handle)
{
    check->totals.events++;
    dc_open *open = dc_slot_find(check, handle);
    if (!open) {
        dc_judge_stray_end(check, call, handle);
        return false;
    }
    if (thread->innermost == handle)
        thread->innermost = open->outer;
    dc_slot_release(check, open);
    if (open->call != call || call == DC_CALL_FENCE)
        dc_judge_end(check, open, call);
    return true;
}

#endif
