/* Makes a process of the job from all that its file said. */
#include "src/command/report/record.h"
#include "src/inprocess/runtime/runtime.h"

#define SHARED_RUN UINT32_MAX
#define WITNESSES_LISTED 8

/* A file of 1.0.0 names its one witness in its first line. */
static bool is_witnessed(dc_parsed *parsed, uint32_t type)
{
    DC_EACH (runtime, parsed->runtimes)
        if (runtime->type == type && runtime->has_witness_record)
            return runtime->is_watched;
    const dc_runtime *row = dc_runtime_of_type(type);
    return row && !strcmp(row->witness, parsed->details.witness);
}

/* The first line tells how things stood at the start. A witness may have come or gone since. */
static void settle_witness(dc_parsed *parsed)
{
    bool has_watched = false, has_unwatched = false;
    DC_EACH (runtime, parsed->runtimes) {
        has_watched |= runtime->is_watched;
        has_unwatched |= runtime->why_unwatched != NULL;
    }
    if (has_watched && !has_unwatched)
        parsed->details.why_no_witness = NULL;
    bool is_lost = has_unwatched && !has_watched && parsed->process.evidence.has_kokkos;
    parsed->process.evidence.has_witness = !is_lost && strcmp(parsed->details.witness, "none");
}

static void note_witness(dc_stored_job *job, const char *name)
{
    if (!name || !strcmp(name, "none") || job->witnesses.count == WITNESSES_LISTED)
        return;
    DC_EACH (known, job->witnesses)
        if (!strcmp(*known, name))
            return;
    *DC_APPEND(job->witnesses) = name;
}

static void gather_evidence(dc_parsed *parsed)
{
    dc_evidence *evidence = &parsed->process.evidence;
    const dc_stored_totals *totals = &parsed->details.totals;
    evidence->dialect = parsed->process.release.series->dialect;
    evidence->kernels = totals->kernels;
    evidence->fences = totals->fences;
    evidence->witnessed_kernels = totals->witnessed;
    settle_witness(parsed);
    evidence->has_gpu_work = totals->witnessed > 0 || totals->launches > 0;
    DC_EACH (runtime, parsed->runtimes)
        evidence->has_gpu_work |= runtime->used.count > 0;
    DC_EACH (type, parsed->types)
        dc_evidence_add_backend(evidence, (uint32_t)*type, is_witnessed(parsed, (uint32_t)*type));
    if (evidence->has_unwitnessed_backend)
        parsed->details.why_no_witness =
            dc_parsed_runtime_of(parsed, evidence->unwitnessed_backend)->why_unwatched;
    if (parsed->has_occasions)
        return;
    /* 1.0.0 did not record these two, but the instances tell nearly as much. */
    DC_EACH (instance, parsed->instances) {
        bool is_fenced = instance->fences > 0 && !dc_devid_type_is_host((uint32_t)instance->type);
        evidence->has_compared_streams |= is_fenced && instance->stream != DC_NONE;
        evidence->has_fenced_off_device_0 |=
            is_fenced && (instance->device > 0 || instance->ordinal > 0);
    }
}

static void read_ranks(dc_parsed *parsed)
{
    static const char *const none[] = {NULL};
    dc_job_process *process = &parsed->process;
    if (!process->has_placement)
        process->settings.environment = none;
    dc_ranks ranks = dc_launcher_ranks(&process->settings);
    process->launcher = ranks.launcher;
    process->rank = ranks.world_rank;
    process->size = ranks.world_size;
    process->local_rank = ranks.local_rank;
    int32_t threads = dc_process_threads(&process->settings);
    process->threads = threads > 0 ? (uint32_t)threads : 1;
    const dc_stored_run *run = dc_stored_current_run(parsed->job);
    process->is_one_task = dc_job_has_inherited_ranks(process, &run->own_ranks, run->own_launch);
}

/* The tasks of one launch may each have had a `run` of their own, and the nodes each a `ps`. */
static void find_scope(dc_parsed *parsed)
{
    dc_stored_job *job = parsed->job;
    dc_job_process *process = &parsed->process;
    bool spans_runs = (process->is_one_task && process->size > 1) || process->is_snapshot;
    process->run = spans_runs ? SHARED_RUN : (uint32_t)job->runs.count;
    const uintptr_t key[] = {process->run, (uintptr_t)parsed->details.test,
                             (uintptr_t)parsed->details.ctest, (uintptr_t)parsed->scope};
    dc_table_entry *entry = dc_table_at(&job->scopes, key, sizeof key);
    if (!entry->value) {
        uint32_t scope = (uint32_t)job->scopes.count;
        entry->value = dc_pool_copy(&job->pool, &scope, 1, sizeof scope);
        dc_stored_current_run(job)->tests += parsed->details.test || parsed->details.ctest;
    }
    process->scope = *(const uint32_t *)entry->value;
}

static dc_job_region *region_named(dc_stored_job *job, const char *pattern)
{
    dc_table_entry *entry = dc_table_at(&job->region_indices, pattern, strlen(pattern));
    if (!entry->value) {
        entry->value = dc_pool_copy(&job->pool, &job->regions.count, 1, sizeof(size_t));
        DC_APPEND(job->regions)->pattern = entry->key;
    }
    return &job->regions.items[*(const size_t *)entry->value];
}

static void note_regions(const dc_parsed *parsed)
{
    size_t i;
    const json_t *pattern;
    json_array_foreach (parsed->regions, i, pattern)
        region_named(parsed->job, json_string_value(pattern))->was_entered |=
            !parsed->entered_regions && parsed->has_entered_region;
    json_array_foreach (parsed->entered_regions, i, pattern)
        region_named(parsed->job, json_string_value(pattern))->was_entered = true;
}

static int compare_findings(const void *first, const void *second)
{
    return DC_COMPARE(((const dc_parsed_finding *)first)->index,
                      ((const dc_parsed_finding *)second)->index);
}

static void merge_findings(dc_parsed *parsed)
{
    DC_SORT(parsed->findings, compare_findings);
    DC_EACH (found, parsed->findings) {
        dc_job_finding finding = {.rule = found->call.rule,
                                  .severity = dc_rules[found->call.rule].severity,
                                  .count = (int64_t)found->call.count,
                                  .call = &found->call,
                                  .program = parsed->details.program,
                                  .stack = *dc_parsed_stack(parsed, found->site),
                                  .is_others = found->is_others};
        dc_merged_add(&parsed->job->findings, &finding, parsed->job->processes.count);
    }
}

static int compare_instances(const void *first, const void *second)
{
    const dc_stored_instance *a = first, *b = second;
    return a->type != b->type ? DC_COMPARE(b->type, a->type) : DC_COMPARE(a->instance, b->instance);
}

static void note_kind_of_gpus(const dc_parsed *parsed)
{
    const dc_stored_process *details = &parsed->details;
    dc_job_run *run = &dc_stored_current_run(parsed->job)->facts;
    run->has_virtual_gpus |= details->is_virtual;
    run->has_simulation |= details->is_simulated;
    run->has_work_not_virtual |= parsed->process.evidence.has_gpu_work && !details->is_virtual;
    run->has_work_not_simulated |= parsed->process.evidence.has_gpu_work && !details->is_simulated;
}

static void free_records(dc_parsed *parsed)
{
    DC_EACH (runtime, parsed->runtimes) {
        free(runtime->devices.items);
        free(runtime->used.items);
        free(runtime->launches.items);
        free(runtime->memory.items);
        free(runtime->contexts.items);
    }
    free(parsed->runtimes.items);
    free(parsed->types.items);
    free(parsed->used.items);
    free(parsed->instances.items);
    free(parsed->findings.items);
    json_decref(parsed->regions);
    json_decref(parsed->entered_regions);
    dc_table_free(&parsed->seen);
}

void dc_parsed_close(dc_parsed *parsed)
{
    dc_stored_job *job = parsed->job;
    dc_job_process *process = &parsed->process;
    dc_stored_process *details = &parsed->details;
    process->release =
        parsed->interface_version == DC_NONE && !details->version
            ? dc_release_newest()
            : dc_release_detect((uint64_t)parsed->interface_version, details->version);
    process->stated_gaps = parsed->stated_gaps;
    if (!parsed->file.ends)
        process->ended = DC_NONE; /* it went on after any end that it wrote */
    read_ranks(parsed);
    find_scope(parsed);
    dc_parsed_gather_devices(parsed);
    gather_evidence(parsed);
    note_witness(job, details->witness);
    DC_EACH (runtime, parsed->runtimes)
        note_witness(job, runtime->witness);
    note_regions(parsed);
    note_kind_of_gpus(parsed);
    dc_parsed_judge_trace(parsed);
    merge_findings(parsed);

    DC_SORT(parsed->instances, compare_instances);
    details->instance_count = parsed->instances.count;
    details->instances = dc_pool_copy(&job->pool, parsed->instances.items, parsed->instances.count,
                                      sizeof *details->instances);
    details->stated_device = parsed->used.count == 1 ? (int32_t)parsed->used.items[0] : DC_NONE;
    *DC_APPEND(job->processes) = *process;
    *DC_APPEND(job->details) = *details;
    free_records(parsed);
}
