/* Pairs begins with ends, and work with the callback that is open on its thread. */
#include "judge.h"

static void forget(dc_check *check)
{
    check->totals = (dc_totals){0};
    check->news = false;
    check->instance_count = 0;
    memset(check->findings.count, 0, sizeof check->findings.count);
}

void dc_check_start(dc_check *check, dc_check_options options)
{
    check->options = options;
    check->slots_used = 0;
    check->free_slot = DC_OPEN_MAX;
    forget(check);
}

void dc_check_metadata(dc_check *check, const char *key, const char *value)
{
    dc_release named;
    if (!strcmp(key, "Kokkos Version") && dc_release_parse(value, &named) == DC_OK)
        check->options.release = named;
    if (strcmp(key, "Default Device"))
        return;
    for (uint32_t type = 0; type < DC_TYPE_COUNT; type++) /* to 4.4 the name is mangled */
        if (!dc_type_is_host(type) && strstr(value, dc_devid_type_name(type)))
            check->options.gpu_build = true;
}

static void note(dc_check *check, bool *fact)
{
    check->news |= !*fact;
    *fact = true;
}

static dc_instance *find_instance(dc_check *check, dc_devid id)
{
    for (uint32_t i = 0; i < check->instance_count; i++)
        if (check->instances[i].number == id.instance && check->instances[i].type == id.type)
            return &check->instances[i];
    return NULL;
}

static dc_instance *find_or_add_instance(dc_check *check, dc_devid id)
{
    dc_instance *instance = find_instance(check, id);
    if (instance)
        return instance;
    if (check->instance_count == DC_INSTANCES_MAX) {
        note(check, &check->totals.too_many_instances);
        return NULL;
    }
    instance = &check->instances[check->instance_count++];
    *instance = (dc_instance){id.type, id.instance, .device = DC_NONE, .ordinal = DC_NONE};
    check->news = true;
    return instance;
}

static dc_open *take_slot(dc_check *check)
{
    uint32_t slot = check->free_slot;
    if (slot != DC_OPEN_MAX)
        check->free_slot = (uint32_t)check->open[slot].outer;
    else if (check->slots_used < DC_OPEN_MAX)
        slot = check->slots_used++;
    else
        return NULL;
    check->open[slot].handle = check->totals.events * DC_OPEN_MAX + slot;
    return &check->open[slot];
}

static dc_open *find_open(dc_check *check, uint64_t handle)
{
    uint32_t slot = handle % DC_OPEN_MAX;
    bool is_open = handle != 0 && slot < check->slots_used && check->open[slot].handle == handle;
    return is_open ? &check->open[slot] : NULL;
}

static void release_slot(dc_check *check, dc_open *open)
{
    open->outer = check->free_slot;
    check->free_slot = open->handle % DC_OPEN_MAX;
    open->handle = 0;
}

/* Learns what an id says, unless it is too broken to say anything. */
static void read_id(dc_check *check, dc_open *open)
{
    dc_judge_id(check, open);
    dc_devid_reading read = dc_judge_read(check, open->call, open->devid);
    bool named = read.states_instance && !open->faulted;
    open->instance = named ? find_or_add_instance(check, read.id) : NULL;
    if (open->call == DC_CALL_FENCE || !named)
        return;
    note(check, &check->totals.types[read.id.type]);
    if (read.states_device && !dc_type_is_host(read.id.type))
        note(check, &check->totals.stated[read.id.device]);
    if (read.states_device && open->instance)
        open->instance->device = read.id.device;
}

uint64_t dc_check_begin(dc_check *check, dc_thread *thread, dc_call call, const char *label,
                        uint32_t devid)
{
    check->totals.events++;
    ++*(call == DC_CALL_FENCE ? &check->totals.fences : &check->totals.kernels);
    dc_open *open = take_slot(check);
    if (!open) {
        note(check, &check->totals.too_many_open);
        return DC_UNTRACKED;
    }
    open->outer = thread->innermost;
    thread->innermost = open->handle;
    open->call = call;
    open->devid = devid;
    open->witnessed = open->faulted = open->inherited = false;
    dc_label_set(&open->label, label);

    read_id(check, open);
    if (open->instance)
        ++*(call == DC_CALL_FENCE ? &open->instance->fences : &open->instance->kernels);
    if (check->options.forbid_default_instance)
        dc_judge_default_instance(check, thread, open, label);
    return open->handle;
}

bool dc_check_end(dc_check *check, dc_thread *thread, dc_call call, uint64_t handle)
{
    check->totals.events++;
    dc_open *open = find_open(check, handle);
    if (!open) {
        if (handle != DC_UNTRACKED || !check->totals.too_many_open)
            dc_judge_unpaired(check, &(dc_open){.call = call}, DC_NO_BEGIN);
        return false;
    }
    if (open->call != call)
        dc_judge_unpaired(check, open, DC_WRONG_KIND);
    if (open->call == DC_CALL_FENCE)
        dc_judge_fence_end(check, open);
    if (thread->innermost == handle)
        thread->innermost = open->outer;
    release_slot(check, open);
    return true;
}

/* Only a launch says which stream is an instance's: Kokkos also sets memory on the default one. */
static void note_launch(dc_check *check, dc_instance *instance, uint64_t stream)
{
    instance->reused |= instance->stream != 0 && instance->stream != stream;
    instance->stream = stream;
    instance->busy = stream != 0;
    dc_judge_suspect(check, instance);
}

static void note_wait(dc_check *check, const dc_work *work)
{
    for (uint32_t i = 0; i < check->instance_count; i++) {
        dc_instance *instance = &check->instances[i];
        if (work->kind == DC_WORK_DEVICE_WAIT ? instance->ordinal == work->ordinal
                                              : instance->stream == work->stream)
            instance->busy = false;
    }
}

static void attribute(dc_check *check, dc_open *open, const dc_work *work)
{
    dc_instance *instance = open->instance;
    check->totals.witnessed += !open->witnessed && open->call != DC_CALL_FENCE;
    open->witnessed = true;
    open->work = *work;
    dc_judge_work(check, open, work);
    if (!instance || instance->type != work->type)
        return;
    if (work->kind == DC_WORK_LAUNCH)
        note_launch(check, instance, work->stream);
    if (open->call != DC_CALL_FENCE || instance->kernels == 0)
        instance->ordinal = work->ordinal;
}

void dc_check_work(dc_check *check, const dc_thread *thread, const dc_work *work)
{
    dc_open *open = find_open(check, thread->innermost);
    bool in_kernel = open && open->call != DC_CALL_FENCE;
    if (work->kind == DC_WORK_LAUNCH) {
        check->totals.launches++;
        check->totals.outside += !in_kernel;
    }
    if (work->kind == DC_WORK_LAUNCH || work->kind == DC_WORK_MEMSET) {
        if (work->ordinal < DC_ORDINALS_MAX)
            note(check, &check->totals.worked[work->ordinal]);
        if (in_kernel)
            attribute(check, open, work);
        return;
    }
    /* A kernel may wait for all sorts of things; only a fence promises what it waits for. */
    if (open && !in_kernel && work->kind != DC_WORK_STREAM_GONE)
        attribute(check, open, work);
    note_wait(check, work);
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
        note(check, &check->totals.entered_forbidden_region);
    }
}

void dc_check_pop_region(dc_check *check, dc_thread *thread)
{
    check->totals.events++;
    if (thread->forbidden_depth == thread->depth)
        thread->forbidden_depth = 0;
    thread->depth -= thread->depth > 0;
}

void dc_check_settle(dc_check *check)
{
    for (uint32_t i = 0; i < check->instance_count; i++)
        dc_judge_suspect(check, &check->instances[i]);
}

void dc_check_finalize(dc_check *check)
{
    for (uint32_t slot = 0; slot < check->slots_used; slot++) {
        if (check->open[slot].handle != 0 && !check->open[slot].inherited) {
            dc_judge_unpaired(check, &check->open[slot], DC_NEVER_ENDED);
            release_slot(check, &check->open[slot]);
        }
    }
    dc_check_settle(check);
}

void dc_check_disinherit(dc_check *check)
{
    forget(check);
    for (uint32_t slot = 0; slot < check->slots_used; slot++) {
        check->open[slot].instance = NULL;
        check->open[slot].inherited = true;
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
    else
        dc_check_finalize(check);
    return 0;
}

static int64_t device_of(dc_check *check, dc_devid id)
{
    const dc_instance *instance = find_instance(check, id);
    if (instance && instance->device != DC_NONE)
        return instance->device;
    if (instance && instance->ordinal != DC_NONE)
        return instance->ordinal;
    /* Before 4.3 a process has one device; from then on only the default instance must be on it. */
    bool at_home =
        id.instance == DC_DEFAULT_INSTANCE || check->options.release.version < DC_VERSION(4, 3, 0);
    bool watched = id.type == DC_TYPE_CUDA || id.type == DC_TYPE_HIP;
    return at_home && watched ? check->options.home_ordinal : DC_NONE;
}

uint32_t dc_check_repair(dc_check *check, dc_call call, uint32_t devid)
{
    int64_t device = device_of(check, dc_judge_read(check, call, devid).id);
    return dc_devid_repair(dc_judge_dialect(check, call, devid), devid, call == DC_CALL_FENCE,
                           device == DC_NONE ? 0 : (uint32_t)device);
}
