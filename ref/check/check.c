#include "ref/pairing.h"

static void forget(dc_check *check)
{
    check->totals = (dc_totals){0};
    check->news = false;
    check->instance_count = 0;
    memset(check->recent, 0, sizeof check->recent);
    memset(check->findings.count, 0, sizeof check->findings.count);
}

void dc_check_start(dc_check *check, dc_check_options options)
{
    check->options = options;
    check->slots_used = 0;
    check->free = NULL;
    forget(check);
}

void dc_check_metadata(dc_check *check, const char *key, const char *value)
{
    dc_release named;
    if (!strcmp(key, "Kokkos Version") && dc_release_parse(value, &named) == DC_OK) {
        check->options.release = named;
        memset(check->recent, 0, sizeof check->recent);
    }
    if (strcmp(key, "Default Device"))
        return;
    for (uint32_t type = 0; type < DC_TYPE_COUNT; type++) /* to 4.4 the name is mangled */
        if (!dc_devid_type_is_host(type) && strstr(value, dc_devid_type_name(type)))
            check->options.gpu_build = true;
}

static void attribute(dc_check *check, dc_open *open, const dc_work *work)
{
    check->totals.witnessed += !open->witnessed && open->call != DC_CALL_FENCE;
    open->witnessed = true;
    open->work = *work;
    dc_judge_work(check, open);
    dc_instances_note_work(check, open);
}

void dc_check_work(dc_check *check, const dc_thread *thread, const dc_work *work)
{
    dc_open *open = dc_slot_find(check, thread->innermost);
    bool in_kernel = open && open->call != DC_CALL_FENCE;
    if (work->kind == DC_WORK_LAUNCH) {
        check->totals.launches++;
        check->totals.outside += !in_kernel;
    }
    if (work->kind == DC_WORK_LAUNCH || work->kind == DC_WORK_MEMSET) {
        if (work->ordinal < DC_ORDINALS_MAX)
            dc_check_note(check, &check->totals.worked[work->ordinal]);
        if (in_kernel)
            attribute(check, open, work);
        return;
    }
    if (work->kind > DC_WORK_STREAM_GONE)
        return;
    /* A kernel may wait for all sorts of things; only a fence promises what it waits for. */
    if (open && !in_kernel && work->kind != DC_WORK_STREAM_GONE)
        attribute(check, open, work);
    dc_instances_note_wait(check, work);
}

void dc_check_push_region(dc_check *check, dc_thread *thread, const char *label)
{
    const char *forbidden = check->options.forbidden_region;
    check->totals.events++;
    if (thread->regions && thread->depth < DC_REGION_NAMES)
        dc_label_set(&thread->regions[thread->depth], label);
    thread->depth++;
    if (forbidden && thread->forbidden_depth == 0 && !strcmp(label, forbidden)) {
        thread->forbidden_depth = thread->depth;
        dc_check_note(check, &check->totals.entered_forbidden_region);
    }
}

void dc_check_pop_region(dc_check *check, dc_thread *thread)
{
    check->totals.events++;
    if (thread->forbidden_depth == thread->depth)
        thread->forbidden_depth = 0;
    thread->depth -= thread->depth > 0;
}

void dc_check_finalize(dc_check *check)
{
    for (uint32_t slot = 0; slot < check->slots_used; slot++) {
        if (check->open[slot].must_end) {
            dc_judge_never_ended(check, &check->open[slot]);
            dc_slot_release(check, &check->open[slot]);
        }
    }
    for (uint32_t i = 0; i < check->instance_count; i++)
        dc_judge_suspect(check, &check->instances[i]);
}

void dc_check_disinherit(dc_check *check)
{
    forget(check);
    for (uint32_t slot = 0; slot < check->slots_used; slot++) {
        check->open[slot].instance = NULL;
        check->open[slot].must_end = false;
    }
}

uint64_t dc_check_event(dc_check *check, dc_thread *thread, const dc_event *event)
{
    const char *label = event->label ? event->label : "";
    if (event->kind == DC_EVENT_BEGIN)
        return dc_check_begin(check, thread, event->call, label, event->devid);
    if (event->kind == DC_EVENT_END)
        dc_check_end(check, thread, event->call, event->handle);
    else if (event->kind == DC_EVENT_WORK)
        dc_check_work(check, thread, &event->work);
    else if (event->kind == DC_EVENT_PUSH_REGION)
        dc_check_push_region(check, thread, label);
    else if (event->kind == DC_EVENT_POP_REGION)
        dc_check_pop_region(check, thread);
    else if (event->kind == DC_EVENT_FINALIZE)
        dc_check_finalize(check);
    return 0;
}
