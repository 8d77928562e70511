/* What is known of each instance: its device from its kernels, and its stream from the witness.
 * Kokkos tells a tool of no instance's death, and numbers instances by their address, so a number
 * can come back: idForInstance() in core/src/impl/Kokkos_Profiling.hpp, 4.6.01. */
#include "ref/check/judge.h"

/* NOLINTBEGIN(clang-analyzer-core.NullDereference): it takes a member of `check` for NULL */

/* A stream is an address or a small number, and leaves the top byte free. */
static uint64_t key_of(uint32_t type, uint64_t number_or_stream)
{
    return (uint64_t)type << 56 ^ number_or_stream;
}

static void learn(dc_check *check, int64_t *fact, int64_t value)
{
    check->revision += *fact != value;
    *fact = value;
}

dc_instance *dc_instances_find(dc_check *check, dc_devid id)
{
    int entry = dc_map_find(&check->instance_map, key_of(id.type, id.instance));
    return entry == DC_NONE ? NULL : &check->instances[entry];
}

dc_instance *dc_check_instance(dc_check *check, const dc_open *open)
{
    return open->has_instance ? dc_instances_find(check, open->id) : NULL;
}

static uint8_t *dropped_byte(dc_check *check, uint32_t number)
{
    return &check->dropped_numbers[number / 8 % sizeof check->dropped_numbers];
}

/* A default instance never dies. */
static void drop_oldest_instance(dc_check *check)
{
    dc_instance *oldest;
    do
        oldest = &check->instances[check->instances_dropped++ % DC_INSTANCES_MAX];
    while (oldest->number == DC_DEFAULT_INSTANCE);
    dc_judge_suspect(check, oldest);
    *dropped_byte(check, oldest->number) |= 1 << oldest->number % 8;
    dc_map_remove(&check->instance_map, (int)(oldest - check->instances));
}

static dc_instance *add_instance(dc_check *check, const dc_open *open)
{
    dc_devid id = open->id;
    /* A kernel tells again all that was known; a fence does not. */
    if (open->call == DC_CALL_FENCE && *dropped_byte(check, id.instance) & 1 << id.instance % 8)
        dc_check_note(check, &check->totals.too_many_instances);
    if (check->instance_count == DC_INSTANCES_MAX) {
        drop_oldest_instance(check);
    } else {
        check->instance_count++;
        check->news = true;
    }
    check->revision++;
    dc_instance *instance =
        &check->instances[dc_map_add(&check->instance_map, key_of(id.type, id.instance))];
    *instance = (dc_instance){id.type, id.instance, .device = DC_NONE, .ordinal = DC_NONE};
    return instance;
}

void dc_instances_read_id(dc_check *check, dc_open *open)
{
    dc_devid_reading read = dc_judge_read(check, open->call, open->devid);
    open->id = read.id;
    open->has_instance = read.states_instance && !open->faulted;
    if (!open->has_instance)
        return;
    dc_instance *instance = dc_instances_find(check, read.id);
    if (!instance)
        instance = add_instance(check, open);
    instance->begun[open->call]++;
    if (open->call == DC_CALL_FENCE)
        return;
    dc_check_note(check, &check->totals.types[read.id.type]);
    if (!read.states_device)
        return;
    learn(check, &instance->device, read.id.device);
    if (!dc_devid_type_is_host(read.id.type))
        dc_check_note(check, &check->totals.stated[read.id.device]);
}

void dc_instances_renumber(dc_check *check)
{
    for (uint32_t i = 0; i < check->instance_count; i++) {
        dc_instance *instance = &check->instances[i];
        instance->device = instance->ordinal = DC_NONE;
        instance->stream = 0;
        instance->reused = false;
    }
    for (uint32_t type = 0; type < DC_RUNTIME_TYPES; type++)
        check->runtimes[type].default_stream = 0;
}

uint64_t *dc_check_stream_wait(dc_check *check, uint32_t type, uint64_t stream)
{
    int entry = dc_map_find(&check->stream_map, key_of(type, stream));
    return entry == DC_NONE ? NULL : &check->stream_waited_at[entry];
}

/* What it had in flight before is not known, and so counts as waited for. */
static void follow_stream(dc_check *check, const dc_work *work)
{
    if (work->stream == 0 || dc_check_stream_wait(check, work->type, work->stream))
        return;
    if (check->stream_map.used == DC_INSTANCES_MAX)
        dc_map_remove(&check->stream_map, (int)(check->streams_dropped++ % DC_INSTANCES_MAX));
    int entry = dc_map_add(&check->stream_map, key_of(work->type, work->stream));
    check->stream_waited_at[entry] = check->clock;
    check->revision++;
}

/* Only a launch says which stream is an instance's: Kokkos also sets memory on the default one. */
static void note_launch(dc_check *check, dc_instance *instance, const dc_work *work)
{
    follow_stream(check, work);
    if (instance->stream != work->stream) {
        instance->reused |= instance->stream != 0;
        instance->stream = work->stream;
        check->revision++;
    }
    instance->launched_at = ++check->clock;
    dc_judge_suspect(check, instance);
}

void dc_instances_note_wait(dc_check *check, const dc_work *work)
{
    uint64_t *waited_at = NULL;
    if (work->kind != DC_WORK_DEVICE_WAIT)
        waited_at = dc_check_stream_wait(check, work->type, work->stream);
    else if (work->ordinal < DC_ORDINALS_MAX)
        waited_at = &check->runtimes[work->type].waited_at[work->ordinal];
    if (waited_at)
        *waited_at = ++check->clock;
}

/* Whether nothing has waited for its last launch yet. */
bool dc_instances_is_busy(dc_check *check, const dc_instance *instance)
{
    const uint64_t *stream_wait = dc_check_stream_wait(check, instance->type, instance->stream);
    return stream_wait && instance->launched_at > *stream_wait &&
           instance->ordinal < DC_ORDINALS_MAX &&
           instance->launched_at > check->runtimes[instance->type].waited_at[instance->ordinal];
}

void dc_instances_note_work(dc_check *check, const dc_open *open)
{
    const dc_work *work = &open->work;
    dc_instance *instance = dc_check_instance(check, open);
    if (!instance || instance->type != work->type)
        return;
    if (work->kind == DC_WORK_LAUNCH)
        note_launch(check, instance, work);
    if (open->call != DC_CALL_FENCE || instance->stream == 0)
        learn(check, &instance->ordinal, work->ordinal);
    uint64_t *default_stream = &check->runtimes[work->type].default_stream;
    if (instance->number == DC_DEFAULT_INSTANCE && work->kind != DC_WORK_MEMSET &&
        *default_stream == 0 && work->stream != 0) {
        *default_stream = work->stream;
        check->revision++;
    }
}

static int64_t device_of(dc_check *check, dc_devid id)
{
    const dc_instance *instance = dc_instances_find(check, id);
    if (instance && instance->device != DC_NONE)
        return instance->device;
    if (instance && instance->ordinal != DC_NONE)
        return instance->ordinal;
    /* Where a process may have several devices, only the default instance must be at home. */
    dc_trait several =
        id.type == DC_TYPE_HIP ? DC_TRAIT_SEVERAL_HIP_DEVICES : DC_TRAIT_SEVERAL_CUDA_DEVICES;
    if (!dc_work_is_native(id.type) ||
        (id.instance != DC_DEFAULT_INSTANCE && dc_release_has(check->options.release, several)))
        return DC_NONE;
    int64_t home = check->runtimes[id.type].home;
    return home != DC_NONE ? home : check->options.home_ordinal;
}

uint32_t dc_check_repair(dc_check *check, dc_call call, uint32_t devid)
{
    int64_t device = device_of(check, dc_judge_read(check, call, devid).id);
    return dc_devid_repair(dc_judge_dialect(check, call, devid), devid, call == DC_CALL_FENCE,
                           device == DC_NONE ? 0 : (uint32_t)device);
}

/* NOLINTEND(clang-analyzer-core.NullDereference) */
