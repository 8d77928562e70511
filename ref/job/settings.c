/* The rules that compare a process with its own settings. */
#include "ref/job/judges.h"

static bool is_repeat(const dc_reasons *reasons, size_t index)
{
    for (size_t i = 0; i < index; i++)
        if (reasons->list[i].why == reasons->list[index].why &&
            reasons->list[i].setting == reasons->list[index].setting)
            return true;
    return false;
}

static void raise_for(const dc_job_period *period, dc_rule rule, const dc_job_process *process,
                      dc_reason reason)
{
    dc_job_finding finding = dc_job_finding_of(rule, process, NULL);
    finding.reason = reason;
    dc_job_raise(period, finding);
}

static void judge_reasons(const dc_job_period *period, const dc_job_process *process,
                          const dc_placement *placement)
{
    const dc_reasons *reasons = &placement->reasons;
    /* A runtime that lists no GPUs, such as OpenACC's, worked whatever a vendor's mask says. */
    bool may_stop = process->device_count > 0 || !process->evidence.has_witness;
    for (size_t i = 0; i < reasons->count; i++) {
        dc_reason_group group = dc_reason_group_of(reasons->list[i].why);
        if (group == DC_REASON_MISREADING && !is_repeat(reasons, i))
            raise_for(period, DC_RULE_SETTING_MISREAD, process, reasons->list[i]);
        if (group == DC_REASON_STOP && may_stop)
            raise_for(period, DC_RULE_ASSIGNMENT_ABORTS, process, reasons->list[i]);
    }
    if (dc_place_misses_rank(placement))
        raise_for(period, DC_RULE_LOCAL_RANK_UNKNOWN, process,
                  (dc_reason){.setting = placement->ranks.source});
    const dc_reason *stale = dc_place_stale_rank(placement);
    if (stale)
        raise_for(period, DC_RULE_LOCAL_RANK_CONFLICT, process, *stale);
}

static bool has_prefix(const char *const *texts, const char *prefix)
{
    for (; texts && *texts; texts++)
        if (!strncmp(*texts, prefix, strlen(prefix)) && !strstr(*texts, "THREADS=") &&
            !strstr(*texts, "threads"))
            return true;
    return false;
}

/* Whether a setting of Kokkos's own, other than its number of threads, was given. */
static bool was_told(const dc_job_process *process, const dc_placement *placement)
{
    return dc_place_reason(placement, DC_WHY_CTEST) ||
           has_prefix(process->settings.environment, "KOKKOS_") ||
           has_prefix(process->settings.arguments, "--kokkos-");
}

/* The device on which Kokkos put its default instance. An instance of the program's own may be
 * anywhere, so where nothing else ran, only the device that was current at the start tells. */
static const dc_job_device *default_device(const dc_job_process *process, int32_t selected)
{
    const dc_job_device *worked = NULL, *home = NULL;
    uint8_t type = dc_job_first_used(process)->type;
    for (size_t i = 0; i < process->device_count; i++) {
        const dc_job_device *device = &process->devices[i];
        if (device->type != type)
            continue;
        bool may_be_default =
            device->has_default_work || (device->is_used && !device->has_own_instance);
        if (may_be_default && (!worked || device->ordinal == selected))
            worked = device;
        if (device->ordinal == (process->home == DC_NONE ? selected : process->home))
            home = device;
    }
    /* Work that names no instance may be a library's, which is as free as the program. */
    bool is_by_library = worked && !worked->has_default_work && process->home != DC_NONE;
    return worked && !is_by_library ? worked : home;
}

/* With no setting of Kokkos's, a program is free to choose for itself, as long as it does not
 * crowd one GPU and leave another idle. */
static void judge_choice(const dc_job_period *period, dc_job_process *process,
                         const dc_placement *placement, const dc_job_device *chosen)
{
    bool chose_badly =
        chosen->marks & DC_MARK_SHARED && period->idle_gpus && !period->node->may_share;
    if (chosen->ordinal == placement->ordinal || !(was_told(process, placement) || chose_badly))
        return;
    process->marks |= DC_MARK_MISPLACED;
    dc_job_finding finding = dc_job_finding_of(DC_RULE_ASSIGNMENT_MISMATCH, process, chosen);
    finding.ordinal = chosen->ordinal;
    finding.selected = placement->ordinal;
    dc_job_raise(period, finding);
}

/* Kokkos::initialize() makes a context for the default instance, whether or not that is used. */
static void judge_contexts(const dc_job_period *period, const dc_job_process *process,
                           const dc_job_device *of_default)
{
    for (size_t i = 0; i < process->device_count; i++) {
        dc_job_device *device = &process->devices[i];
        if (!device->has_context || device->is_used || device->has_own_instance ||
            device == of_default)
            continue;
        device->marks |= DC_MARK_STRAY;
        dc_job_finding finding = dc_job_finding_of(DC_RULE_STRAY_CONTEXT, process, device);
        finding.ordinal = device->ordinal;
        dc_job_raise(period, finding);
    }
}

void dc_job_judge_settings(const dc_job_period *period, dc_job_process *process)
{
    if (!process->has_placement || !(process->evidence.has_gpu_work || process->predicted))
        return;
    dc_placement placement = dc_job_placement(process);
    if (!process->has_lost_flags) {
        judge_reasons(period, process, &placement);
        process->has_selection = placement.ordinal != DC_NONE;
    }
    if (process->predicted || !dc_job_first_used(process))
        return;
    const dc_job_device *of_default =
        process->evidence.has_kokkos
            ? default_device(process, process->has_selection ? placement.ordinal : DC_NONE)
            : NULL;
    if (process->has_selection && of_default)
        judge_choice(period, process, &placement, of_default);
    if (!process->has_unseen_work)
        judge_contexts(period, process, of_default);
}
