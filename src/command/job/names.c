#include "src/command/job/names.h"

#include <inttypes.h>
#include <stdarg.h>

#define RANGES_SHOWN 8
#define RANKS_LISTED 1000

const char *const dc_mark_names[] = {"shared", "misplaced", "incomplete", "far", "stray", "idle"};

void dc_phrase_add(dc_phrase *phrase, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    dc_append_list(phrase->text, sizeof phrase->text, format, arguments);
    va_end(arguments);
}

dc_phrase dc_grouped(int64_t number)
{
    dc_phrase phrase = number < 1000 ? (dc_phrase){""} : dc_grouped(number / 1000);
    dc_phrase_add(&phrase, number < 1000 ? "%d" : ",%03d", (int)(number % 1000));
    return phrase;
}

dc_phrase dc_counted(int64_t number, const char *noun)
{
    dc_phrase phrase = dc_grouped(number);
    bool hisses = strchr("sh", noun[strlen(noun) - 1]);
    dc_phrase_add(&phrase, " %s%s", noun, number == 1 ? "" : hisses ? "es" : "s");
    return phrase;
}

void dc_rank_ranges_add(dc_rank_ranges *ranges, int64_t first, int64_t last)
{
    ranges->count += last - first + 1;
    if (ranges->ranges++ >= RANGES_SHOWN) {
        ranges->left_out += last - first + 1;
        return;
    }
    dc_phrase_add(&ranges->phrase, "%s%" PRId64, ranges->ranges > 1 ? ", " : "", first);
    if (last > first)
        dc_phrase_add(&ranges->phrase, "-%" PRId64, last);
}

dc_phrase dc_rank_ranges_end(const dc_rank_ranges *ranges)
{
    dc_phrase phrase = ranges->phrase;
    if (ranges->left_out)
        dc_phrase_add(&phrase, " and %s more", dc_grouped(ranges->left_out).text);
    return phrase;
}

/* With repeats. The caller frees the items. */
static dc_numbers sorted_ranks(const dc_job *job, const dc_numbers *processes)
{
    dc_numbers ranks = {0};
    DC_EACH (index, *processes)
        if (job->processes[*index].rank != DC_NONE)
            *DC_APPEND(ranks) = job->processes[*index].rank;
    dc_numbers_sort(&ranks);
    return ranks;
}

dc_phrase dc_names_of(const dc_job *job, const dc_numbers *processes)
{
    dc_numbers ranks = sorted_ranks(job, processes);
    dc_rank_ranges ranges = {0};
    for (size_t first = 0, last = 0; first < ranks.count; first = ++last) {
        while (last + 1 < ranks.count && ranks.items[last + 1] <= ranks.items[last] + 1)
            last++;
        dc_rank_ranges_add(&ranges, ranks.items[first], ranks.items[last]);
    }
    free(ranks.items);

    dc_phrase who = {""};
    const dc_job_process *one = &job->processes[processes->items[0]];
    if (ranks.count)
        dc_phrase_add(&who, "rank%s %s%s", ranges.count > 1 ? "s" : "",
                      dc_rank_ranges_end(&ranges).text,
                      ranks.count < processes->count ? " and " : "");
    if (!ranks.count && processes->count == 1)
        dc_phrase_add(&who, "process %" PRId64 " on %s", one->pid, one->host);
    else if (ranks.count < processes->count)
        dc_phrase_add(&who, "%s",
                      dc_counted((int64_t)(processes->count - ranks.count), "process").text);
    return who;
}

void dc_names_add_keys(const dc_job *job, const dc_numbers *processes, json_t *finding)
{
    dc_numbers ranks = sorted_ranks(job, processes);
    json_t *list = json_array();
    DC_EACH (rank, ranks)
        if ((rank == ranks.items || *rank != rank[-1]) && json_array_size(list) < RANKS_LISTED)
            json_array_append_new(list, json_integer(*rank));
    free(ranks.items);
    json_object_set_new(finding, "ranks", list);
    list = json_array();
    DC_EACH (index, *processes)
        if (job->processes[*index].rank == DC_NONE && json_array_size(list) < RANKS_LISTED)
            json_array_append_new(list, json_integer(job->processes[*index].pid));
    json_object_set_new(finding, "pids", list);
}

dc_phrase dc_marks_spelt(unsigned marks)
{
    dc_phrase phrase = {""};
    for (unsigned i = 0; i < DC_MARK_COUNT; i++)
        if (marks >> i & 1)
            dc_phrase_add(&phrase, "%s%s", *phrase.text ? ", " : "", dc_mark_names[i]);
    return phrase;
}

dc_phrase dc_node_summary(const dc_job_node *node)
{
    bool are_ranks = true;
    for (size_t i = 0; i < node->process_count; i++)
        are_ranks &= node->processes[i]->rank != DC_NONE;
    dc_phrase phrase = dc_counted((int64_t)node->process_count, are_ranks ? "rank" : "process");
    size_t gpus = node->gpu_count + node->hidden_gpus;
    if (gpus)
        dc_phrase_add(&phrase, ", %s", dc_counted((int64_t)gpus, "GPU").text);
    if (node->idle_gpus)
        dc_phrase_add(&phrase, ", %zu idle", node->idle_gpus);
    if (node->hidden_gpus)
        dc_phrase_add(&phrase, " (%zu hidden by masks)", node->hidden_gpus);
    return phrase;
}
