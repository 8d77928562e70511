/* Which processes belong to one launch. Most launchers give each launch a name. MPICH's Hydra and
 * torchrun give none, so there the Nth start of every rank is taken to be of the Nth launch. That
 * compares only the times of one rank, so it also holds if ranks change nodes or miss each other.
 */
#include <stdlib.h>

#include "ref/job/job.h"

/* A task is the life of one rank in one launch. If it is a script, it runs programs in turns. */
typedef struct {
    dc_job_process *process;
    const dc_job_process *task; /* the task's first process */
    uint32_t turn, turns;
    uint32_t nth; /* of its rank's tasks */
    uint32_t launch;
    bool is_certain; /* every rank has as many tasks, so `nth` names the launch */
} member;

typedef int order_of(const void *first, const void *second);

/* The end of the members from `first` on that are equal in an order. */
static size_t end_of_run(const member *all, size_t first, size_t count, order_of *compare)
{
    size_t end = first + 1;
    while (end < count && !compare(&all[first], &all[end]))
        end++;
    return end;
}

/* A series is all the launches that look alike. A named launch is a series of its own. */
static int by_series(const void *first, const void *second)
{
    const dc_job_process *a = ((const member *)first)->process;
    const dc_job_process *b = ((const member *)second)->process;
    if (a->run != b->run)
        return DC_COMPARE(a->run, b->run);
    int order = dc_job_compare_texts(a->launch_name, b->launch_name);
    return order ? order : DC_COMPARE(a->size, b->size);
}

static int by_rank(const void *first, const void *second)
{
    const member *a = first, *b = second;
    int order = by_series(a, b);
    return order ? order : DC_COMPARE(a->process->rank, b->process->rank);
}

static int compare_times(const dc_job_process *a, const dc_job_process *b)
{
    return a->started != b->started ? DC_COMPARE(a->started, b->started) : DC_COMPARE(a, b);
}

/* With no name for the launch or the task, each process must be taken for a task of its own. */
static int by_task(const void *first, const void *second)
{
    const dc_job_process *a = ((const member *)first)->process;
    const dc_job_process *b = ((const member *)second)->process;
    int order = by_rank(first, second);
    if (order || a->launch_name)
        return order;
    order = dc_job_compare_texts(a->task, b->task);
    if (order)
        return order;
    return a->task ? dc_job_compare_texts(a->host, b->host) : compare_times(a, b);
}

static int by_task_and_time(const void *first, const void *second)
{
    const member *a = first, *b = second;
    int order = by_task(a, b);
    return order ? order : compare_times(a->process, b->process);
}

static void find_tasks(member *all, size_t count)
{
    qsort(all, count, sizeof *all, by_task_and_time);
    for (size_t first = 0, end; first < count; first = end) {
        end = end_of_run(all, first, count, by_task);
        for (size_t i = first; i < end; i++) {
            all[i].task = all[first].process;
            all[i].turn = (uint32_t)(i - first);
            all[i].turns = (uint32_t)(end - first);
        }
    }
}

static int by_rank_and_time(const void *first, const void *second)
{
    const member *a = first, *b = second;
    int order = by_rank(a, b);
    return order ? order : compare_times(a->task, b->task);
}

static void number_tasks(member *series, size_t count)
{
    bool is_even = true;
    for (size_t first = 0, end; first < count; first = end) {
        end = end_of_run(series, first, count, by_rank);
        for (size_t i = first + 1; i < end; i++)
            series[i].nth = series[i - 1].nth + (series[i].task != series[i - 1].task);
        is_even &= first == 0 || series[end - 1].nth == series[first - 1].nth;
    }
    for (size_t i = 0; i < count; i++)
        series[i].is_certain = is_even;
}

static int by_launch(const void *first, const void *second)
{
    const member *a = first, *b = second;
    int order = by_series(a, b);
    return order ? order : DC_COMPARE(a->nth, b->nth);
}

static int by_launch_and_rank(const void *first, const void *second)
{
    int order = by_launch(first, second);
    return order ? order : by_rank(first, second);
}

bool dc_job_next_missing(const dc_job_launch *launch, dc_job_rank_gap *gap)
{
    int64_t expected = gap->last + 1;
    for (; gap->next_member < launch->member_count; gap->next_member++) {
        int64_t rank = launch->members[gap->next_member]->rank;
        if (rank > expected)
            break;
        expected = rank + 1;
    }
    bool has_more = gap->next_member < launch->member_count;
    gap->first = expected;
    gap->last = (has_more ? launch->members[gap->next_member]->rank : launch->size) - 1;
    return gap->first <= gap->last;
}

static dc_job_launch make_launch(const member *members, size_t count, dc_job_process **room)
{
    dc_job_launch launch = {.members = room,
                            .member_count = count,
                            .size = members->process->size,
                            .is_seen_in_part = true};
    for (size_t i = 0; i < count; i++) {
        room[i] = members[i].process;
        launch.is_seen_in_part &= room[i]->is_one_task || room[i]->is_snapshot;
    }
    for (dc_job_rank_gap gap = {.last = DC_NONE}; dc_job_next_missing(&launch, &gap);)
        launch.missing += gap.last - gap.first + 1;
    /* A snapshot has every process of its node. */
    for (size_t i = 0; i < count; i++)
        room[i]->lacks_peers = launch.missing > 0 && !room[i]->is_snapshot;
    return launch;
}

static void find_launches(dc_job *job, member *all, size_t count, const dc_job_storage *storage)
{
    qsort(all, count, sizeof *all, by_rank_and_time);
    for (size_t first = 0, end; first < count; first = end) {
        end = end_of_run(all, first, count, by_series);
        number_tasks(all + first, end - first);
    }
    qsort(all, count, sizeof *all, by_launch_and_rank);
    size_t launches = 0;
    for (size_t first = 0; first < count; first = end_of_run(all, first, count, by_launch))
        launches++;
    job->launches = storage->take(storage->context, launches, sizeof *job->launches);
    dc_job_process **room = storage->take(storage->context, count, sizeof(dc_job_process *));
    for (size_t first = 0, end; first < count; first = end) {
        end = end_of_run(all, first, count, by_launch);
        for (size_t i = first; i < end; i++)
            all[i].launch = (uint32_t)job->launch_count;
        job->launches[job->launch_count++] = make_launch(all + first, end - first, room + first);
    }
}

/* The Nth launch is a guess, which different starters refute. One starter does not prove it, since
 * a script or torchrun's agent may start ranks again. Ranks that run different numbers of programs
 * are not in step. Where any of that is so, only time tells which processes met. */
static int by_cohort(const void *first, const void *second)
{
    const member *a = first, *b = second;
    int order = DC_COMPARE(a->launch, b->launch);
    if (!order && !a->process->launch_name)
        order = a->is_certain ? dc_job_compare_texts(a->process->starter, b->process->starter)
                              : DC_COMPARE(a->task, b->task);
    if (!order)
        order = DC_COMPARE(a->turns, b->turns);
    return order ? order : DC_COMPARE(a->turn, b->turn);
}

void dc_job_build_launches(dc_job *job, const dc_job_storage *storage)
{
    member *all = storage->take(storage->context, job->process_count, sizeof *all);
    size_t count = 0;
    uint32_t cohorts = 0;
    for (size_t i = 0; i < job->process_count; i++) {
        dc_job_process *process = &job->processes[i];
        if (process->rank == DC_NONE || process->is_forked)
            process->cohort = cohorts++;
        else
            all[count++].process = process;
    }
    find_tasks(all, count);
    find_launches(job, all, count, storage);
    qsort(all, count, sizeof *all, by_cohort);
    for (size_t first = 0, end; first < count; first = end, cohorts++) {
        end = end_of_run(all, first, count, by_cohort);
        for (size_t i = first; i < end; i++)
            all[i].process->cohort = cohorts;
    }
}
