/* Regions, and the rule that keeps work off the default instance and the default stream. */
#include "ref/check/judge.h"

/* `*` stands for any text. After a mismatch only the last star needs to take more. */
static bool matches(const char *pattern, const char *text)
{
    const char *after_star = NULL, *star_end = NULL;
    while (*text) {
        if (*pattern == '*') {
            after_star = ++pattern;
            star_end = text;
        } else if (*pattern == *text) {
            pattern++;
            text++;
        } else if (after_star) {
            pattern = after_star;
            text = ++star_end;
        } else {
            return false;
        }
    }
    return pattern[strspn(pattern, "*")] == '\0';
}

static void enter_forbidden(dc_check *check, dc_thread *thread, bool *entered)
{
    dc_check_note(check, entered);
    check->totals.entered_forbidden_region = true;
    if (thread->forbidden_depth == 0) {
        thread->forbidden_depth = thread->depth;
        check->revision++;
    }
}

void dc_check_push_region(dc_check *check, dc_thread *thread, const char *label)
{
    const dc_check_options *options = &check->options;
    check->totals.events++;
    if (thread->regions && thread->depth < DC_REGION_NAMES)
        dc_label_set(&thread->regions[thread->depth], label);
    thread->depth++;
    if (options->forbidden_region && !strcmp(label, options->forbidden_region))
        enter_forbidden(check, thread, &check->totals.entered_named_region);
    for (uint32_t i = 0; i < options->forbidden_pattern_count; i++)
        if (matches(options->forbidden_patterns[i], label))
            enter_forbidden(check, thread, &check->totals.entered_patterns[i]);
}

void dc_check_pop_region(dc_check *check, dc_thread *thread)
{
    check->totals.events++;
    if (thread->depth == 0)
        return;
    if (thread->forbidden_depth == thread->depth) {
        thread->forbidden_depth = 0;
        check->revision++;
    }
    thread->depth--;
}

static bool is_forbidden_here(const dc_check *check, const dc_thread *thread)
{
    const dc_check_options *options = &check->options;
    bool is_everywhere = !options->forbidden_region && options->forbidden_pattern_count == 0;
    return options->forbid_default_instance && (is_everywhere || thread->forbidden_depth > 0);
}

static void raise_in_region(dc_check *check, const dc_thread *thread, dc_finding finding)
{
    uint64_t named = thread->depth < DC_REGION_NAMES ? thread->depth : DC_REGION_NAMES;
    if (thread->regions && named > 0)
        finding.region = thread->regions[named - 1];
    dc_raise_here(check, &finding);
}

static void raise_deep_copy(dc_check *check, const dc_thread *thread, const dc_work *work)
{
    dc_finding finding = dc_raise_about_call(DC_CALL_DEEP_COPY, DC_RULE_DEFAULT_INSTANCE, work);
    finding.label = thread->deep_copy.to;
    finding.view = thread->deep_copy.from;
    raise_in_region(check, thread, finding);
}

/* The labels are those of invoke_kokkosp_callback() and tool_invoked_fence() in
 * core/src/impl/Kokkos_Profiling.cpp, 4.6.01. */
static bool is_made_for_a_tool(const char *label)
{
    return strstr(label, "Kokkos Profile Tool Fence") || strstr(label, "Tool Requested Fence");
}

static bool names_default_instance(const dc_check *check, const dc_open *open)
{
    dc_dialect dialect = check->options.release.series->dialect;
    bool counts_from_0 = open->id.type == DC_TYPE_HPX && dialect == DC_DIALECT_NO_DEVICE;
    /* Beside a GPU, the host's work holds up no stream, and its id cannot be avoided. */
    if (check->options.gpu_build && dc_devid_type_is_host(open->id.type))
        return false;
    return dialect >= DC_DIALECT_NO_DEVICE && open->has_instance &&
           open->id.instance == (counts_from_0 ? 0 : DC_DEFAULT_INSTANCE);
}

/* Only the deep_copy() that takes no instance fences globally: core/src/Kokkos_CopyViews.hpp,
 * 4.6.01. An exception can leave a deep copy open, so the fence must also bear its name. */
static bool shows_deep_copy_without_instance(const dc_check *check, const dc_thread *thread,
                                             const dc_open *open)
{
    return thread->deep_copy.is_open && !thread->deep_copy.is_reported &&
           dc_judge_read(check, open->call, open->devid).kind == DC_KIND_GLOBAL_FENCE &&
           strstr(open->label.text, "deep_copy");
}

void dc_default_judge_begin(dc_check *check, dc_thread *thread, const dc_open *open,
                            const char *label)
{
    if (!is_forbidden_here(check, thread))
        return;
    if (open->call == DC_CALL_FENCE && is_made_for_a_tool(label))
        return;
    if (names_default_instance(check, open))
        raise_in_region(check, thread, dc_raise_about(open, DC_RULE_DEFAULT_INSTANCE, NULL));
    if (shows_deep_copy_without_instance(check, thread, open)) {
        thread->deep_copy.is_reported = true;
        raise_deep_copy(check, thread, NULL);
    }
}

/* DC_CALL_LIMIT for work that holds up no stream. */
static dc_call call_of(dc_work_kind kind)
{
    switch (kind) {
    case DC_WORK_LAUNCH:
        return DC_CALL_LAUNCH;
    case DC_WORK_MEMSET:
        return DC_CALL_MEMSET;
    case DC_WORK_COPY:
        return DC_CALL_COPY;
    case DC_WORK_STREAM_WAIT:
        return DC_CALL_WAIT;
    default:
        return DC_CALL_LIMIT;
    }
}

/* Making any instance clears its scratch memory on the default stream, with one memset after each
 * allocation: CudaInternal::initialize() in core/src/Cuda/Kokkos_Cuda_Instance.cpp, 4.6.01. */
void dc_default_note_event(dc_check *check, dc_thread *thread, const dc_event *event)
{
    static const char scratch[] = "Kokkos::InternalScratch";
    if (event->kind == DC_EVENT_WORK && event->work.kind == DC_WORK_ALLOCATE)
        return;
    thread->sets_up_instance = event->kind == DC_EVENT_ALLOCATE && event->label &&
                               !strncmp(event->label, scratch, strlen(scratch)) &&
                               !dc_pairing_innermost(check, thread);
}

/* Inside a callback, the id answers for the work. Before Kokkos has started, there is no other
 * instance to use. */
void dc_default_judge_raw_work(dc_check *check, const dc_thread *thread, const dc_work *work)
{
    dc_call call = call_of(work->kind);
    bool is_default = work->on_default_stream ||
                      (work->stream && work->stream == check->runtimes[work->type].default_stream);
    if (call == DC_CALL_LIMIT || !is_default || check->kokkos_running == 0 ||
        !is_forbidden_here(check, thread))
        return;
    if (call == DC_CALL_MEMSET && thread->sets_up_instance)
        return;
    if (!thread->deep_copy.is_open)
        raise_in_region(check, thread, dc_raise_about_call(call, DC_RULE_DEFAULT_INSTANCE, work));
    else if (!thread->deep_copy.is_reported)
        raise_deep_copy(check, thread, work);
}
