#include "src/command/report/merger.h"

#define KEYS_PER_RULE 1000

int64_t dc_sum(int64_t a, int64_t b)
{
    return a > INT64_MAX - b ? INT64_MAX : a + b;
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
    for (dc_rule rule = 0; rule < DC_RULE_LIMIT; rule++)
        json_decref(merger->index[rule]);
}
