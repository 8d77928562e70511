#include "src/command/report/stored.h"

#include <stdarg.h>

dc_stored_job dc_stored_new(void)
{
    return (dc_stored_job){.losses = json_array(),
                           .missing_calls = json_array(),
                           .test_names = json_object(),
                           .snapshots = json_array()};
}

void dc_stored_free(dc_stored_job *job)
{
    DC_EACH (run, job->runs)
        json_decref(run->outsiders);
    free(job->processes.items);
    free(job->details.items);
    free(job->runs.items);
    free(job->regions.items);
    free(job->witnesses.items);
    dc_merged_free(&job->findings);
    json_decref(job->last_gpu_list);
    free(job->last_devices.items);
    json_decref(job->losses);
    json_decref(job->missing_calls);
    json_decref(job->test_names);
    json_decref(job->snapshots);
    dc_table_free(&job->texts);
    dc_table_free(&job->gpus);
    dc_table_free(&job->cpus);
    dc_table_free(&job->surroundings);
    dc_table_free(&job->scopes);
    dc_table_free(&job->inputs);
    dc_table_free(&job->region_indices);
    dc_pool_free(&job->pool);
}

const char *dc_stored_text(dc_stored_job *job, const char *text)
{
    return dc_table_text(&job->texts, text);
}

const char *dc_stored_json(dc_stored_job *job, const json_t *value)
{
    char *text = value ? json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY) : NULL;
    const char *kept = dc_stored_text(job, text);
    free(text);
    return kept;
}

const dc_cpus *dc_stored_cpus(dc_stored_job *job, const char *list)
{
    if (!list)
        return NULL;
    dc_table_entry *entry = dc_table_at(&job->cpus, list, strlen(list));
    dc_cpus cpus;
    if (!entry->value && dc_cpus_parse(list, &cpus) == DC_OK && dc_cpus_common(&cpus, &cpus) > 0)
        entry->value = dc_pool_copy(&job->pool, &cpus, 1, sizeof cpus);
    return entry->value;
}

const dc_surroundings *dc_stored_surroundings(dc_stored_job *job, const char *beside,
                                              const char *package)
{
    const dc_cpus *sets[] = {dc_stored_cpus(job, beside), dc_stored_cpus(job, package)};
    if (!sets[0])
        return NULL;
    dc_table_entry *entry = dc_table_at(&job->surroundings, sets, sizeof sets);
    if (!entry->value) {
        dc_surroundings *around = entry->value = dc_pool_take(&job->pool, 1, sizeof *around);
        around->beside = *sets[0];
        if (sets[1])
            around->package = *sets[1];
    }
    return entry->value;
}

dc_stored_run *dc_stored_add_run(dc_stored_job *job, const char *directory)
{
    dc_stored_run *run = DC_APPEND(job->runs);
    run->directory = dc_stored_text(job, directory);
    run->first_process = job->processes.count;
    run->facts = (dc_job_run){.status = DC_NONE, .signal = DC_NONE, .files_left = DC_NONE};
    return run;
}

dc_stored_run *dc_stored_current_run(const dc_stored_job *job)
{
    return &job->runs.items[job->runs.count - 1];
}

void dc_stored_loss(dc_stored_job *job, const char *file, const char *format, ...)
{
    char message[2000];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    json_t *name =
        job->names_directories
            ? dc_json_format("%s/%s", dc_stored_current_run(job)->directory, file ? file : "")
            : dc_json_text(file);
    json_array_append_new(job->losses,
                          json_pack("{s:o, s:o}", "file", name, "message", dc_json_text(message)));
}

const dc_stored_process *dc_stored_details(const dc_stored_job *job, const dc_job_process *process)
{
    return &job->details.items[process - job->processes.items];
}

int64_t dc_stored_kernels(const dc_stored_process *details, const dc_job_process *process,
                          const dc_job_device *device)
{
    if (process->has_unseen_work || process->is_snapshot)
        return DC_NONE;
    if (!device)
        return details->totals.kernels;
    if (!device->is_used)
        return 0;
    size_t used = 0;
    DC_EACH_OF (each, process->devices, process->device_count)
        used += each->is_used;
    return device->kernels == DC_NONE && used == 1 ? details->totals.kernels : device->kernels;
}
