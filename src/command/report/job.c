#include "src/command/report/job.h"

#include <stdarg.h>
#include <stdlib.h>

#include "src/command/verdict/json.h"

const char *const dc_mark_names[] = {"shared", "misplaced", "incomplete", "far", "stray", "idle"};

dc_stored_job dc_job_new(void)
{
    return (dc_stored_job){.problems = json_array(), .texts = json_object()};
}

void dc_job_free(dc_stored_job *job)
{
    DC_EACH (process, job->processes) {
        free(process->types.items);
        free(process->used.items);
        free(process->instances.items);
        free(process->variables.items);
        free(process->flags.items);
        free(process->gpus.items);
    }
    DC_EACH (node, job->nodes) {
        free(node->processes.items);
        free(node->gpus.items);
    }
    free(job->processes.items);
    free(job->nodes.items);
    free(job->layouts.items);
    dc_merger_free(&job->findings);
    dc_merger_free(&job->limits);
    json_decref(job->problems);
    json_decref(job->texts);
}

const char *dc_job_keep(dc_stored_job *job, const char *text)
{
    if (!text)
        return NULL;
    void *entry = json_object_iter_at(job->texts, text);
    if (!entry) {
        json_object_set_new_nocheck(job->texts, text, json_null());
        entry = json_object_iter_at(job->texts, text);
    }
    return json_object_iter_key(entry);
}

void dc_job_problem(dc_stored_job *job, const char *file, const char *format, ...)
{
    char message[2000];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    json_array_append_new(job->problems, json_pack("{s:o, s:o}", "file", dc_json_text(file),
                                                   "message", dc_json_text(message)));
}

dc_process dc_settings_of(const dc_job_process *process)
{
    static const char *const none[] = {NULL};
    return (dc_process){process->has_placement ? process->variables.items : none,
                        process->flags.items, 0};
}
