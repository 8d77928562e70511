/* Gives what a runtime did to the callback that was open on its thread. */
#include "ref/check/judge.h"

/* Each backend is vouched for by the runtime of its own type. Those here are native. Any other GPU
 * backend, such as SYCL, may work through one of them, but numbers its devices otherwise. */
static const uint32_t native_backends[] = {DC_TYPE_CUDA, DC_TYPE_HIP};

bool dc_work_is_native(uint32_t type)
{
    for (size_t i = 0; i < DC_COUNT(native_backends); i++)
        if (native_backends[i] == type)
            return true;
    return false;
}

/* Another runtime's work bears on a callback only as a sign that it names the wrong backend, and
 * so only while the backend's own runtime has done nothing. */
static bool bears_on(const dc_open *open, const dc_work *work)
{
    uint32_t backend = open->id.type;
    bool has_own_work = open->witnessed && open->work.type == backend;
    /* A layered runtime may launch an earlier kernel late, inside this callback. */
    if (work->type == backend)
        return dc_work_is_native(backend) || !has_own_work || open->broken != DC_RULE_LIMIT ||
               work->ordinal == open->work.ordinal;
    if (has_own_work)
        return false;
    return dc_devid_type_is_host(backend) ||
           (dc_work_is_native(backend) && dc_work_is_native(work->type));
}

static void attribute(dc_check *check, dc_open *open, const dc_work *work)
{
    if (!bears_on(open, work))
        return;
    if (open->call != DC_CALL_FENCE) {
        check->totals.witnessed += !open->witnessed;
        if (work->type == open->id.type)
            dc_check_note(check, &check->totals.witnessed_types[work->type]);
    }
    open->witnessed = true;
    open->work = *work;
    dc_judge_work(check, open);
    dc_instances_note_work(check, open);
}

static void note_placement(dc_check *check, const dc_work *work)
{
    if (work->by_tool || work->ordinal >= DC_ORDINALS_MAX)
        return;
    dc_runtime_work *runtime = &check->runtimes[work->type];
    dc_check_note(check, &runtime->worked[work->ordinal]);
    runtime->launches[work->ordinal] += work->kind == DC_WORK_LAUNCH;
    check->totals.worked[work->ordinal] = true;
}

static void note_allocation(dc_check *check, const dc_work *work)
{
    if (work->memory == DC_MEMORY_DEVICE && work->ordinal < DC_ORDINALS_MAX)
        dc_check_note(check, &check->runtimes[work->type].has_memory[work->ordinal]);
}

/* What holds whoever asked for it. */
static void note_state(dc_check *check, const dc_work *work)
{
    switch (work->kind) {
    case DC_WORK_LAUNCH:
    case DC_WORK_MEMSET:
        note_placement(check, work);
        break;
    case DC_WORK_STREAM_WAIT:
    case DC_WORK_DEVICE_WAIT:
    case DC_WORK_STREAM_GONE:
        dc_instances_note_wait(check, work);
        break;
    case DC_WORK_ALLOCATE:
        note_allocation(check, work);
        break;
    case DC_WORK_PEER_ON:
    case DC_WORK_PEER_OFF:
        dc_memory_note_peer(check, work);
        break;
    default:
        break;
    }
}

void dc_check_work(dc_check *check, const dc_thread *thread, const dc_work *work)
{
    if (work->type >= DC_RUNTIME_TYPES)
        return;
    note_state(check, work);
    if (work->by_tool || work->beneath)
        return;
    dc_open *open = work->unmatched ? NULL : dc_pairing_innermost(check, thread);
    dc_open *kernel = open && open->call != DC_CALL_FENCE ? open : NULL;
    if (!open && !work->unmatched)
        dc_default_judge_raw_work(check, thread, work);
    if (work->kind == DC_WORK_LAUNCH) {
        check->totals.launches++;
        check->totals.outside += !kernel;
    }
    switch (work->kind) {
    case DC_WORK_LAUNCH:
    case DC_WORK_MEMSET:
        if (kernel)
            attribute(check, kernel, work);
        break;
    case DC_WORK_STREAM_WAIT:
    case DC_WORK_DEVICE_WAIT:
        /* A kernel may wait for all sorts of things; only a fence promises what it waits for. */
        if (open && !kernel)
            attribute(check, open, work);
        break;
    case DC_WORK_ARGUMENT:
        dc_memory_judge_argument(check, kernel, work);
        break;
    default:
        break;
    }
}
