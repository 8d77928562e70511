/* The records about GPU runtimes, and the process's devices that follow from them. */
#include "ref/placement/identity.h"
#include "src/command/report/record.h"
#include "src/inprocess/runtime/runtime.h"

dc_parsed_runtime *dc_parsed_runtime_of(dc_parsed *parsed, uint32_t type)
{
    DC_EACH (runtime, parsed->runtimes)
        if (runtime->type == type)
            return runtime;
    dc_parsed_runtime *added = DC_APPEND(parsed->runtimes);
    *added = (dc_parsed_runtime){.type = type, .home = DC_NONE, .on_node = DC_NONE};
    return added;
}

static dc_parsed_runtime *runtime_in_hand(dc_parsed *parsed)
{
    int64_t type = dc_field_number(&parsed->fields, "type", DC_TYPE_MAX);
    return dc_parsed_runtime_of(parsed, type == DC_NONE ? 0 : (uint32_t)type);
}

void dc_parsed_take_witness(dc_parsed *parsed)
{
    dc_fields *fields = &parsed->fields;
    dc_parsed_runtime *runtime = runtime_in_hand(parsed);
    if (runtime->has_witness_record)
        return;
    runtime->has_witness_record = true;
    const char *watching = dc_field_text(fields, "watching");
    runtime->is_watched = strcmp(watching, "off");
    runtime->is_watched_wholly = !strcmp(watching, "all");
    runtime->has_watch_ended = !strcmp(watching, "placement");
    dc_stored_process *details = &parsed->details;
    details->is_virtual |= dc_field_flag(fields, "virtual");
    details->is_simulated |= dc_field_flag(fields, "simulated");
    const char *why_not = dc_field_optional_text(fields, "why_not");
    if (runtime->is_watched)
        runtime->witness = dc_stored_text(parsed->job, dc_field_optional_text(fields, "name"));
    if (runtime->is_watched && !strcmp(details->witness, "none"))
        details->witness = dc_stored_text(parsed->job, dc_field_text(fields, "name"));
    if (!runtime->is_watched && why_not)
        details->why_no_witness = runtime->why_unwatched = dc_stored_text(parsed->job, why_not);
}

static const dc_job_outsider *keep_outsider(dc_stored_job *job, const json_t *others)
{
    const json_t *first = json_array_get(others, 0);
    if (!first)
        return NULL;
    dc_job_outsider outsider = {dc_number_at(first, "pid"),
                                dc_stored_text(job, dc_text_at(first, "name"))};
    return (const dc_job_outsider *)dc_table_at(&job->gpus, &outsider, sizeof outsider)->key;
}

static const dc_job_gpu *keep_gpu(dc_stored_job *job, dc_fields *fields)
{
    dc_job_gpu gpu;
    memset(&gpu, 0, sizeof gpu); /* its bytes are the key */
    gpu.uuid = dc_stored_text(job, dc_field_text(fields, "uuid"));
    gpu.pci = dc_stored_text(job, dc_field_text(fields, "pci"));
    gpu.name = dc_stored_text(job, dc_field_optional_text(fields, "name"));
    gpu.cpu_list = dc_stored_text(job, dc_field_optional_text(fields, "cpus"));
    gpu.around =
        dc_stored_surroundings(job, gpu.cpu_list, dc_field_optional_text(fields, "package_cpus"));
    gpu.is_partition = dc_field_flag(fields, "partition");
    gpu.has_mps = dc_field_flag(fields, "mps");
    const json_t *others = dc_field_list(fields, "others");
    if (!others)
        others = json_object_get(dc_stored_current_run(job)->outsiders, gpu.uuid);
    gpu.has_outsiders_listed = others;
    gpu.outsider = keep_outsider(job, others);
    return (const dc_job_gpu *)dc_table_at(&job->gpus, &gpu, sizeof gpu)->key;
}

/* Into job->last_devices. */
static void read_devices(dc_stored_job *job, dc_fields *fields, const json_t *list)
{
    if (list == job->last_gpu_list && !fields->bad_key)
        return;
    job->last_devices.count = 0;
    size_t i;
    const json_t *item;
    json_array_foreach (list, i, item) {
        fields->record = item;
        dc_job_device *device = DC_APPEND(job->last_devices);
        device->gpu = keep_gpu(job, fields);
        device->number = (int32_t)dc_field_optional_number(fields, "number", DC_FIELD_LIST_MAX);
        device->ordinal = (int32_t)i;
    }
    json_decref(job->last_gpu_list);
    job->last_gpu_list = fields->bad_key ? NULL : json_incref((json_t *)list);
    if (fields->bad_key)
        job->last_devices.count = 0;
}

void dc_parsed_take_gpus(dc_parsed *parsed)
{
    dc_fields *fields = &parsed->fields;
    dc_parsed_runtime *runtime = runtime_in_hand(parsed);
    if (runtime->has_gpus_record)
        return;
    runtime->has_gpus_record = true;
    runtime->on_node = dc_field_optional_number(fields, "on_node", DC_FIELD_LIST_MAX);
    const char *why_none = dc_field_optional_text(fields, "why_none");
    if (why_none && !parsed->details.why_no_gpus)
        parsed->details.why_no_gpus = dc_stored_text(parsed->job, why_none);
    read_devices(parsed->job, fields, dc_field_list(fields, "visible"));
    DC_EACH (device, parsed->job->last_devices) {
        device->type = (uint8_t)runtime->type;
        *DC_APPEND(runtime->devices) = *device;
    }
}

void dc_parsed_take_work(dc_parsed *parsed)
{
    dc_fields *fields = &parsed->fields;
    dc_parsed_runtime *runtime = runtime_in_hand(parsed);
    if (runtime->has_work_record)
        return;
    runtime->has_work_record = true;
    dc_field_numbers(fields, "used", DC_PARSED_ORDINAL_MAX, &runtime->used);
    dc_field_numbers(fields, "launches", INT64_MAX, &runtime->launches);
    dc_field_numbers(fields, "memory", DC_PARSED_ORDINAL_MAX, &runtime->memory);
    runtime->home = dc_field_optional_number(fields, "home", DC_PARSED_ORDINAL_MAX);
}

/* In a file of 1.0.0 the record has no type, and waits under type 0 for the only runtime. */
void dc_parsed_take_contexts(dc_parsed *parsed)
{
    dc_fields *fields = &parsed->fields;
    int64_t type = dc_field_optional_number(fields, "type", DC_TYPE_MAX);
    dc_parsed_runtime *runtime = dc_parsed_runtime_of(parsed, type == DC_NONE ? 0 : (uint32_t)type);
    if (runtime->has_contexts_record)
        return;
    runtime->has_contexts_record = true;
    int64_t time = dc_field_optional_number(fields, "time", INT64_MAX);
    if (time > parsed->process.ended)
        parsed->process.ended = time;
    dc_field_numbers(fields, "ordinals", DC_PARSED_ORDINAL_MAX, &runtime->contexts);
}

/* NULL if the runtime lists none with that ordinal. */
static dc_job_device *device_at(const dc_parsed_runtime *runtime, int64_t ordinal)
{
    return (size_t)ordinal < runtime->devices.count ? &runtime->devices.items[ordinal] : NULL;
}

static void mark_used(const dc_parsed_runtime *runtime, const dc_numbers *ordinals,
                      const dc_numbers *launches)
{
    for (size_t i = 0; i < ordinals->count; i++) {
        dc_job_device *device = device_at(runtime, ordinals->items[i]);
        if (!device)
            continue;
        device->is_used = true;
        device->kernels = i < launches->count ? launches->items[i] : DC_NONE;
    }
}

/* Without a record of its work, the totals tell, if their numbers are this runtime's ordinals.
 * Those that another backend states, such as SYCL, are not. */
static void mark_work(dc_parsed *parsed, const dc_parsed_runtime *runtime, bool is_only_runtime)
{
    bool has_launches = parsed->details.totals.launches > 0;
    if (runtime->used.count > 0) {
        mark_used(runtime, &runtime->used, &runtime->launches);
    } else if (has_launches ? is_only_runtime : dc_numbers_have(&parsed->types, runtime->type)) {
        mark_used(runtime, &parsed->used, &(dc_numbers){0});
        parsed->details.has_gpus_by_id |=
            !has_launches && parsed->used.count > 0 && runtime->devices.count > 0;
    }
}

/* Kokkos gives its default instance the number 1. An instance that never launched shows only by
 * the memory that Kokkos allocates for it. */
static void mark_instances(const dc_parsed *parsed, const dc_parsed_runtime *runtime)
{
    bool has_own_instance = false;
    DC_EACH (instance, parsed->instances) {
        if (instance->type != runtime->type)
            continue;
        has_own_instance |= instance->instance > 1;
        dc_job_device *device =
            device_at(runtime, instance->ordinal == DC_NONE ? instance->device : instance->ordinal);
        if (!device)
            continue;
        device->has_own_instance |= instance->instance > 1;
        device->has_default_work |= instance->instance == 1 && instance->kernels > 0;
        if (runtime->launches.count == 0)
            device->kernels = dc_sum(device->kernels > 0 ? device->kernels : 0, instance->kernels);
    }
    DC_EACH (ordinal, runtime->memory)
        if (has_own_instance && device_at(runtime, *ordinal))
            device_at(runtime, *ordinal)->has_own_instance = true;
}

static void mark_contexts(dc_parsed *parsed, const dc_parsed_runtime *runtime,
                          const dc_numbers *contexts)
{
    DC_EACH (ordinal, *contexts) {
        if (device_at(runtime, *ordinal)) {
            device_at(runtime, *ordinal)->has_context = true;
            parsed->process.has_contexts = true;
        }
    }
}

/* Following the masks is costly, so it is done only where a rule will ask. */
static void number_devices(const dc_job_process *process, const dc_parsed_runtime *runtime)
{
    DC_EACH (device, runtime->devices) {
        if (device->number == DC_NONE && (device->is_used || device->gpu->is_partition))
            device->number =
                dc_gpu_number(&process->settings, process->vendor, (uint32_t)device->ordinal);
    }
}

static void take_vendor(dc_job_process *process, uint32_t type)
{
    const dc_runtime *row = dc_runtime_of_type(type);
    if (row && row->has_masks)
        process->vendor = row->vendor;
}

static void adopt_runtime(dc_parsed *parsed, const dc_parsed_runtime *runtime)
{
    dc_job_process *process = &parsed->process;
    const dc_runtime *row = dc_runtime_of_type(runtime->type);
    take_vendor(process, runtime->type);
    process->tells_contexts = row && row->tells_contexts;
    process->home = (int32_t)runtime->home;
    process->gpus_on_node = (int32_t)runtime->on_node;
    process->evidence.visible_devices = (uint32_t)runtime->devices.count;
    process->evidence.has_memory_witness = runtime->is_watched_wholly;
}

static bool is_in_use(const dc_parsed_runtime *runtime)
{
    DC_EACH (device, runtime->devices)
        if (device->is_used)
            return true;
    return false;
}

void dc_parsed_gather_devices(dc_parsed *parsed)
{
    dc_job_process *process = &parsed->process;
    dc_numbers untyped_contexts = dc_parsed_runtime_of(parsed, 0)->contexts;
    size_t listing = 0;
    DC_EACH (runtime, parsed->runtimes)
        listing += runtime->devices.count > 0;
    const dc_parsed_runtime *main = parsed->runtimes.items; /* there is one by now */
    DC_EACH (runtime, parsed->runtimes) {
        mark_work(parsed, runtime, listing == 1);
        mark_instances(parsed, runtime);
        mark_contexts(parsed, runtime,
                      runtime->has_contexts_record ? &runtime->contexts : &untyped_contexts);
        process->has_unseen_work |= runtime->has_watch_ended;
        if (is_in_use(runtime) || (!is_in_use(main) && runtime->devices.count > 0))
            main = runtime;
    }
    adopt_runtime(parsed, main);
    /* The GPUs of a runtime that is merely loaded beside the one in use are not the job's. */
    DC_EACH (runtime, parsed->runtimes)
        if (runtime == main || is_in_use(runtime))
            process->device_count += runtime->devices.count;
    process->devices =
        dc_pool_take(&parsed->job->pool, process->device_count, sizeof *process->devices);
    dc_job_device *next = process->devices;
    DC_EACH (runtime, parsed->runtimes) {
        if (runtime != main && !is_in_use(runtime))
            continue;
        number_devices(process, runtime);
        DC_EACH (device, runtime->devices)
            *next++ = *device;
    }
    /* Kokkos's settings are judged by the masks of its own backend. */
    DC_EACH (type, parsed->types)
        take_vendor(process, (uint32_t)*type);
}
