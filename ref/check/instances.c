/* What is known of each instance: its device from its kernels, and its stream from the witness. */
#include "ref/check/judge.h"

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
        dc_check_note(check, &check->totals.too_many_instances);
        return NULL;
    }
    instance = &check->instances[check->instance_count++];
    *instance = (dc_instance){id.type, id.instance, .device = DC_NONE, .ordinal = DC_NONE,
                              .sound_ids = {DC_NONE, DC_NONE}};
    check->news = true;
    return instance;
}

void dc_instances_read_id(dc_check *check, dc_open *open)
{
    bool is_fence = open->call == DC_CALL_FENCE;
    bool sound = dc_judge_id(check, open);
    dc_devid_reading read = dc_judge_read(check, open->call, open->devid);
    open->instance = NULL;
    if (open->faulted || !read.states_instance)
        return;
    if (!is_fence)
        dc_check_note(check, &check->totals.types[read.id.type]);
    if (!is_fence && read.states_device && !dc_devid_type_is_host(read.id.type))
        dc_check_note(check, &check->totals.stated[read.id.device]);
    dc_instance *instance = open->instance = find_or_add_instance(check, read.id);
    if (!instance)
        return;
    if (!is_fence && read.states_device)
        instance->device = read.id.device;
    instance->sound_ids[is_fence] = sound ? (int64_t)open->devid : DC_NONE;
    check->recent[open->devid % DC_RECENT_MAX] = instance;
}

/* Only a launch says which stream is an instance's: Kokkos also sets memory on the default one. */
static void note_launch(dc_check *check, dc_instance *instance, uint64_t stream)
{
    instance->reused |= instance->stream != 0 && instance->stream != stream;
    instance->stream = stream;
    instance->busy = stream != 0;
    dc_judge_suspect(check, instance);
}

void dc_instances_note_wait(dc_check *check, const dc_work *work)
{
    for (uint32_t i = 0; i < check->instance_count; i++) {
        dc_instance *instance = &check->instances[i];
        if (work->kind == DC_WORK_DEVICE_WAIT ? instance->ordinal == work->ordinal
                                              : instance->stream == work->stream)
            instance->busy = false;
    }
}

void dc_instances_note_work(dc_check *check, const dc_open *open)
{
    dc_instance *instance = open->instance;
    if (!instance || instance->type != open->work.type)
        return;
    if (open->work.kind == DC_WORK_LAUNCH)
        note_launch(check, instance, open->work.stream);
    if (open->call != DC_CALL_FENCE || instance->stream == 0)
        instance->ordinal = open->work.ordinal;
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
