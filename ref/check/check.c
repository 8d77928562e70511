#include "ref/check/judge.h"

void dc_check_note(dc_check *check, bool *fact)
{
    if (*fact)
        return;
    *fact = check->news = true;
    check->revision++;
}

static void forget(dc_check *check)
{
    check->totals = (dc_totals){0};
    check->news = false;
    check->instance_count = 0;
    check->instances_dropped = check->streams_dropped = 0;
    memset(check->stray_ends, 0, sizeof check->stray_ends);
    memset(check->dropped_numbers, 0, sizeof check->dropped_numbers);
    for (uint32_t type = 0; type < DC_RUNTIME_TYPES; type++)
        check->runtimes[type] = (dc_runtime_work){.home = DC_NONE};
    dc_map_clear(&check->instance_map);
    dc_map_clear(&check->stream_map);
    dc_map_clear(&check->view_map);
    dc_map_clear(&check->peer_map);
    dc_findings_clear(&check->findings);
}

void dc_check_start(dc_check *check, dc_check_options options)
{
    check->options = options;
    check->revision = check->clock = check->site = check->handles_issued = 0;
    check->kokkos_starts = check->kokkos_running = check->kokkos_on_gpus = 0;
    check->slots_used = 0;
    check->free = NULL;
    forget(check);
}

/* An id does not say which Kokkos sent it. Beside another, the older dialect is the one to read by,
 * since it takes less of an id as stated. */
static void take_release(dc_check *check, dc_release release)
{
    if (check->kokkos_running <= 1 ||
        release.series->dialect < check->options.release.series->dialect)
        check->options.release = release;
    check->revision++;
}

/* To 4.4 the name is mangled. */
static bool names_a_gpu_backend(const char *name)
{
    for (uint32_t type = 0; type < DC_TYPE_LIMIT; type++)
        if (!dc_devid_type_is_host(type) && strstr(name, dc_devid_type_name(type)))
            return true;
    return false;
}

/* The keys are those of pre_initialize_internal() in core/src/impl/Kokkos_Core.cpp, 4.6.01. */
void dc_check_metadata(dc_check *check, const char *key, const char *value)
{
    dc_release named;
    if (!strcmp(key, "Kokkos Version") && dc_release_parse(value, &named) == DC_OK)
        take_release(check, named);
    if (strcmp(key, "Default Device"))
        return;
    if (names_a_gpu_backend(value))
        check->options.gpu_build = true;
    else if (check->kokkos_on_gpus > 0)
        check->kokkos_on_gpus--;
    check->revision++;
}

static void start_kokkos(dc_check *check, uint64_t interface_version)
{
    if (check->kokkos_running == 0) {
        dc_instances_renumber(check);
        check->kokkos_on_gpus = 0;
    }
    check->kokkos_starts++;
    check->kokkos_running++;
    check->kokkos_on_gpus++;
    take_release(check, dc_release_detect(interface_version, NULL));
}

void dc_check_finalize(dc_check *check)
{
    check->kokkos_running = 0;
    dc_pairing_finalize(check);
    for (uint32_t i = 0; i < check->instance_count; i++)
        dc_judge_suspect(check, &check->instances[i]);
}

static void end_kokkos(dc_check *check)
{
    if (check->kokkos_running > 1)
        check->kokkos_running--;
    else
        dc_check_finalize(check);
}

void dc_check_disinherit(dc_check *check)
{
    forget(check);
    check->revision++;
    for (uint32_t slot = 0; slot < check->slots_used; slot++)
        check->open[slot].has_instance = check->open[slot].must_end = false;
}

static void note_home(dc_check *check, const dc_work *device)
{
    if (device->type < DC_RUNTIME_TYPES)
        check->runtimes[device->type].home = device->ordinal;
    check->news = true;
}

static void begin_deep_copy(dc_thread *thread, const char *to, const char *from)
{
    thread->deep_copy.is_open = true;
    thread->deep_copy.is_reported = false;
    dc_label_set(&thread->deep_copy.to, to);
    dc_label_set(&thread->deep_copy.from, from);
}

uint64_t dc_check_event(dc_check *check, dc_thread *thread, const dc_event *event)
{
    const char *label = event->label ? event->label : "", *value = event->value ? event->value : "";
    check->site = event->site;
    switch (event->kind) {
    case DC_EVENT_BEGIN:
        return dc_check_begin(check, thread, event->call, label, event->devid);
    case DC_EVENT_END:
        dc_check_end(check, thread, event->call, event->handle);
        break;
    case DC_EVENT_WORK:
        dc_check_work(check, thread, &event->work);
        break;
    case DC_EVENT_PUSH_REGION:
        dc_check_push_region(check, thread, label);
        break;
    case DC_EVENT_POP_REGION:
        dc_check_pop_region(check, thread);
        break;
    case DC_EVENT_START:
        start_kokkos(check, event->number);
        break;
    case DC_EVENT_METADATA:
        dc_check_metadata(check, label, value);
        break;
    case DC_EVENT_HOME:
        note_home(check, &event->work);
        break;
    case DC_EVENT_ALLOCATE:
        dc_memory_note_view(check, event->address, event->number, label);
        break;
    case DC_EVENT_DEALLOCATE:
        dc_memory_forget_view(check, event->address);
        break;
    case DC_EVENT_BEGIN_DEEP_COPY:
        begin_deep_copy(thread, label, value);
        break;
    case DC_EVENT_END_DEEP_COPY:
        thread->deep_copy.is_open = false;
        break;
    case DC_EVENT_INTERRUPT:
        dc_pairing_interrupt(check, thread);
        break;
    case DC_EVENT_FINALIZE:
        end_kokkos(check);
        break;
    case DC_EVENT_EXIT:
        dc_check_finalize(check);
        break;
    default:
        break;
    }
    dc_default_note_event(check, thread, event);
    return 0;
}

const char *dc_check_limit(const dc_check *check, dc_rule rule)
{
    bool follows_instances =
        rule == DC_RULE_STREAM_MISMATCH || rule == DC_RULE_FENCE_WITHOUT_DEVICE;
    if (rule == DC_RULE_FOREIGN_MEMORY) /* it needs a callback only for the kernel's name */
        return NULL;
    if (rule == DC_RULE_DEFAULT_INSTANCE && !check->options.forbid_default_instance)
        return NULL;
    if (check->totals.callbacks_replaced)
        return "the program has set callbacks of its own, so only some begins or ends arrived";
    if (check->totals.too_many_open)
        return "more than 32,768 kernels and fences were open at once, and the rest went unseen";
    if (follows_instances && check->totals.too_many_instances)
        return "an instance was fenced after 4,096 newer ones had taken its place";
    if (follows_instances && check->totals.numbers_shared)
        return "several Kokkos runtimes ran at once, and their instances have the same numbers";
    return NULL;
}
