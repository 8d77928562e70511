#include "src/command/profile/merge.h"

#include <stdlib.h>
#include <string.h>

#include "ref/status.h"

static int longest_first(const void *left, const void *right)
{
    const dc_profile_label *a = *(dc_profile_label *const *)left,
                           *b = *(dc_profile_label *const *)right;
    if (a->estimate.total != b->estimate.total)
        return a->estimate.total > b->estimate.total ? -1 : 1;
    return strcmp(a->text, b->text);
}

static dc_profile_label *find_or_add(dc_profile_merge *merge, const char *text)
{
    dc_table_entry *entry = dc_table_at(&merge->by_text, text, strlen(text));
    if (entry->value)
        return entry->value;
    dc_profile_label *label = entry->value = dc_pool_take(&merge->by_text.pool, 1, sizeof *label);
    label->text = entry->key;
    return *DC_APPEND(merge->labels) = label; /* NOLINT(bugprone-sizeof-expression) */
}

static void close_rank(dc_profile_label *label)
{
    if (!label->open_is_timed)
        return;
    if (label->timed_ranks == 0 || label->open_ns < label->least_ns)
        label->least_ns = label->open_ns;
    if (label->timed_ranks == 0 || label->open_ns > label->most_ns) {
        label->most_ns = label->open_ns;
        label->slowest = label->open_rank;
    }
    label->timed_ranks++;
    label->open_ns = 0;
    label->open_is_timed = false;
}

void dc_profile_merge_process(dc_profile_merge *merge, int64_t rank, int64_t pid)
{
    if (merge->rank.number == 0 || rank == DC_NONE || rank != merge->rank.rank)
        merge->rank = (dc_profile_rank){rank, pid, merge->rank.number + 1};
}

void dc_profile_merge_label(dc_profile_merge *merge, const char *text, uint64_t calls,
                            const dc_timings *timings)
{
    dc_profile_label *label = find_or_add(merge, text);
    if (label->open_rank.number != merge->rank.number) {
        close_rank(label);
        label->open_rank = merge->rank;
        label->ranks++;
    }
    dc_estimate own = dc_estimate_total(calls, &timings->first, &timings->random);
    label->open_ns += own.total;
    label->open_is_timed |= own.kind != DC_ESTIMATE_NONE;
    dc_estimate_add_process(&label->sum, calls, timings);
}

void dc_profile_merge_finish(dc_profile_merge *merge)
{
    for (size_t i = 0; i < merge->labels.count; i++) {
        dc_profile_label *label = merge->labels.items[i];
        close_rank(label);
        label->estimate = dc_estimate_of_job(&label->sum);
        if (label->ranks < merge->rank.number)
            label->least_ns = 0; /* some rank never called it */
    }
    DC_SORT(merge->labels, longest_first); /* NOLINT(bugprone-sizeof-expression) */
}

void dc_profile_merge_free(dc_profile_merge *merge)
{
    dc_table_free(&merge->by_text);
    free(merge->labels.items);
}
