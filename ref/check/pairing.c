/* Kokkos keeps the handle that a begin returns and hands it to the end: beginParallelFor() and
 * endParallelFor() in core/src/impl/Kokkos_Profiling.cpp, 4.6.01. It sends no end if an exception
 * comes between them. A program may replace either callback alone, with set_begin_*_callback() and
 * set_end_*_callback() of that file; a begin that sets no handle leaves it 0. */
#include "ref/check/judge.h"

static dc_open *slot_of(dc_check *check, uint64_t handle)
{
    uint32_t slot = handle % DC_OPEN_MAX;
    bool is_taken = handle != 0 && slot < check->slots_used && check->open[slot].handle == handle;
    return is_taken ? &check->open[slot] : NULL;
}

static dc_open *take_slot(dc_check *check)
{
    dc_open *open = check->free;
    if (open)
        check->free = open->next_free;
    else if (check->slots_used < DC_OPEN_MAX)
        open = &check->open[check->slots_used++];
    return open;
}

/* Takes a callback out of its thread's nest. */
static void close_slot(dc_check *check, dc_thread *thread, dc_open *open)
{
    dc_open *inner = slot_of(check, open->inner), *outer = slot_of(check, open->outer);
    open->ended = true;
    open->must_end = false;
    if (thread->innermost == open->handle)
        thread->innermost = open->outer;
    else if (outer && !inner)
        return; /* through it, its own thread still finds the outer one */
    if (inner)
        inner->outer = open->outer;
    if (outer)
        outer->inner = open->inner;
    open->handle = 0;
    open->next_free = check->free;
    check->free = open;
}

dc_open *dc_pairing_find(dc_check *check, uint64_t handle)
{
    dc_open *open = slot_of(check, handle);
    return open && !open->ended ? open : NULL;
}

dc_open *dc_pairing_innermost(dc_check *check, const dc_thread *thread)
{
    dc_open *open = slot_of(check, thread->innermost);
    return open && open->ended ? slot_of(check, open->outer) : open;
}

dc_open *dc_pairing_open(dc_check *check, dc_thread *thread, dc_call call, const char *label,
                         uint32_t devid)
{
    dc_open *last = slot_of(check, thread->innermost);
    if (last && last->ended)
        close_slot(check, thread, last);
    dc_open *outer = slot_of(check, thread->innermost), *open = take_slot(check);
    if (!open) {
        dc_check_note(check, &check->totals.too_many_open);
        return NULL;
    }
    uint64_t handle = ++check->handles_issued * DC_OPEN_MAX + (uint64_t)(open - check->open);
    *open = (dc_open){.handle = handle,
                      .outer = thread->innermost,
                      .call = call,
                      .devid = devid,
                      .must_end = true,
                      .broken = DC_RULE_LIMIT};
    dc_label_set(&open->label, label);
    if (outer)
        outer->inner = handle;
    thread->innermost = handle;
    return open;
}

uint64_t dc_check_begin(dc_check *check, dc_thread *thread, dc_call call, const char *label,
                        uint32_t devid)
{
    check->totals.events++;
    check->totals.begun[call]++;
    dc_open *open = dc_pairing_open(check, thread, call, label, devid);
    if (!open)
        return DC_UNTRACKED;
    open->in_a_row = ++thread->begins_in_a_row[call];
    dc_judge_id(check, open);
    dc_instances_read_id(check, open);
    dc_default_judge_begin(check, thread, open, label);
    return open->handle;
}

static dc_finding unpaired(const dc_open *open, dc_pairing pairing)
{
    dc_finding finding =
        dc_raise_about(open, DC_RULE_UNPAIRED_EVENT, open->witnessed ? &open->work : NULL);
    finding.pairing = pairing;
    return finding;
}

/* It is held until the run ends, since later ones may show that the begin has been replaced. */
static void hold_stray_end(dc_check *check, dc_call call, uint64_t handle)
{
    dc_stray_ends *strays = &check->stray_ends[call];
    if (handle == DC_UNTRACKED && check->totals.too_many_open)
        return;
    strays->in_a_row = strays->begun == check->totals.begun[call] ? strays->in_a_row + 1 : 1;
    strays->begun = check->totals.begun[call];
    if (handle == 0 || strays->in_a_row >= DC_REPLACED_AFTER) {
        dc_check_note(check, &check->totals.callbacks_replaced);
    } else if (strays->finding.count > 0) {
        strays->finding.count++;
    } else {
        strays->finding = unpaired(&(dc_open){.call = call}, DC_NO_BEGIN);
        strays->finding.site = dc_raise_site(check);
    }
}

bool dc_check_end(dc_check *check, dc_thread *thread, dc_call call, uint64_t handle)
{
    check->totals.events++;
    thread->begins_in_a_row[call] = 0;
    dc_open *open = dc_pairing_find(check, handle);
    if (!open) {
        hold_stray_end(check, call, handle);
        return false;
    }
    if (open->call != call) {
        dc_finding finding = unpaired(open, DC_WRONG_KIND);
        dc_raise_here(check, &finding);
    }
    dc_judge_end(check, open);
    close_slot(check, thread, open);
    return true;
}

void dc_pairing_interrupt(dc_check *check, const dc_thread *thread)
{
    for (dc_open *open = slot_of(check, thread->innermost); open;
         open = slot_of(check, open->outer))
        open->must_end = false;
}

static bool has_replaced_end(const dc_check *check, dc_call call)
{
    uint32_t never_ended = 0;
    bool in_a_row = false;
    for (uint32_t slot = 0; slot < check->slots_used; slot++) {
        const dc_open *open = &check->open[slot];
        if (open->must_end && open->call == call) {
            never_ended++;
            in_a_row |= open->in_a_row >= DC_REPLACED_AFTER;
        }
    }
    return in_a_row && never_ended >= DC_REPLACED_AFTER;
}

static void give_up_on(dc_check *check, dc_open *open)
{
    dc_instance *instance = dc_check_instance(check, open);
    if (instance && open->witnessed) /* the launches that it was given may have been anyone's */
        instance->suspect.count = 0;
    open->witnessed = false;
    dc_finding finding = unpaired(open, DC_NEVER_ENDED);
    if (!check->totals.callbacks_replaced)
        dc_raise_held(check, &finding);
    close_slot(check, &(dc_thread){0}, open);
}

void dc_pairing_finalize(dc_check *check)
{
    for (dc_call call = 0; call < DC_CALL_COUNT; call++)
        if (has_replaced_end(check, call))
            dc_check_note(check, &check->totals.callbacks_replaced);
    for (dc_call call = 0; call < DC_CALL_COUNT; call++) {
        dc_finding *strays = &check->stray_ends[call].finding;
        if (strays->count > 0 && !check->totals.callbacks_replaced)
            dc_raise_held(check, strays);
        strays->count = 0;
    }
    for (uint32_t slot = 0; slot < check->slots_used; slot++)
        if (check->open[slot].must_end)
            give_up_on(check, &check->open[slot]);
}
