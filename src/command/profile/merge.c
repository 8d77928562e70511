#include "src/command/profile/merge.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "ref/status.h"

static int by_text(const void *a, const void *b)
{
    return strcmp(((const dc_profile_label *)a)->text, ((const dc_profile_label *)b)->text);
}

static int longest_first(const void *left, const void *right)
{
    const dc_profile_label *a = *(dc_profile_label *const *)left,
                           *b = *(dc_profile_label *const *)right;
    if (a->estimate.total != b->estimate.total)
        return a->estimate.total > b->estimate.total ? -1 : 1;
    return by_text(a, b);
}

static dc_profile_label *find_or_add(dc_profile_merge *merge, const char *text)
{
    dc_profile_label **found = tfind(&(dc_profile_label){.text = text}, &merge->tree, by_text);
    if (found)
        return *found;
    if (merge->count == merge->capacity) {
        merge->capacity = 2 * merge->capacity + 64;
        merge->labels = reallocarray(merge->labels, merge->capacity, sizeof(dc_profile_label *));
    }
    size_t size = strlen(text) + 1;
    dc_profile_label *label = calloc(1, sizeof *label + size);
    if (!label || !merge->labels)
        abort();
    label->text = memcpy(label + 1, text, size);
    if (!tsearch(label, &merge->tree, by_text))
        abort();
    return merge->labels[merge->count++] = label;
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
    for (size_t i = 0; i < merge->count; i++) {
        dc_profile_label *label = merge->labels[i];
        close_rank(label);
        label->estimate = dc_estimate_of_job(&label->sum);
        if (label->ranks < merge->rank.number)
            label->least_ns = 0; /* some rank never called it */
    }
    if (merge->count > 0)
        qsort(merge->labels, merge->count, sizeof(dc_profile_label *), longest_first);
}

void dc_profile_merge_free(dc_profile_merge *merge)
{
    tdestroy(merge->tree, free);
    free(merge->labels);
}
