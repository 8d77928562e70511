#include "src/report/job.h"

#include <stdarg.h>
#include <stdlib.h>

#include "src/verdict/json.h"

#define KEYS_PER_RULE 1000

const char *const dc_mark_names[] = {"shared", "misplaced", "incomplete", "far", "stray", "idle"};

/* The capacity is the next power of two, so it need not be stored. */
void *dc_list_grow(void *items, size_t count, size_t item_size)
{
    if ((count & (count - 1)) == 0) {
        json_malloc_t allocate;
        json_get_alloc_funcs(&allocate, NULL);
        void *larger = allocate((count ? 2 * count : 1) * item_size);
        if (count)
            memcpy(larger, items, count * item_size);
        free(items);
        items = larger;
    }
    memset((char *)items + count * item_size, 0, item_size);
    return items;
}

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

static dc_merged *entry_for(dc_merger *merger, dc_rule rule, const char *key)
{
    if (!merger->index[rule])
        merger->index[rule] = json_object();
    json_t *index = merger->index[rule];
    const json_t *position = key ? json_object_get(index, key) : NULL;
    if (position)
        return &merger->entries.items[json_integer_value(position)];
    if (key && json_object_size(index) < KEYS_PER_RULE) {
        json_object_set_new_nocheck(index, key, json_integer((json_int_t)merger->entries.count));
        dc_merged *entry = DC_APPEND(merger->entries);
        entry->key = json_object_iter_key(json_object_iter_at(index, key));
        return entry;
    }
    if (!merger->others[rule]) {
        DC_APPEND(merger->entries)->key = NULL;
        merger->others[rule] = merger->entries.count;
    }
    return &merger->entries.items[merger->others[rule] - 1];
}

dc_merged *dc_merge(dc_merger *merger, dc_rule rule, const char *key, int64_t count, size_t process)
{
    dc_merged *entry = entry_for(merger, rule, key);
    entry->rule = rule;
    entry->count = dc_sum(entry->count, count);
    size_t known = entry->processes.count;
    if (!known || entry->processes.items[known - 1] != (int64_t)process)
        *DC_APPEND(entry->processes) = (int64_t)process;
    return entry;
}

void dc_merger_free(dc_merger *merger)
{
    DC_EACH (entry, merger->entries) {
        json_decref(entry->record);
        free(entry->processes.items);
    }
    free(merger->entries.items);
    for (dc_rule rule = 0; rule < DC_RULE_COUNT; rule++)
        json_decref(merger->index[rule]);
}

dc_process dc_settings_of(const dc_job_process *process)
{
    static const char *const none[] = {NULL};
    return (dc_process){process->has_placement ? process->variables.items : none,
                        process->flags.items, 0};
}

int64_t dc_sum(int64_t a, int64_t b)
{
    return a > INT64_MAX - b ? INT64_MAX : a + b;
}

bool dc_numbers_have(const dc_numbers *numbers, int64_t number)
{
    DC_EACH (item, *numbers)
        if (*item == number)
            return true;
    return false;
}
