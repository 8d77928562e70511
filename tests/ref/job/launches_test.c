/* What props/job does not draw: scripts as ranks, several runs, and jobs that are seen in part. */
#include "tests/ref/job/jobs.h"

TestSuite(launches, .init = reset, .fini = reset);

static dc_job_process *add_at(int64_t rank, int32_t used, int64_t started, const char *task)
{
    dc_job_process *process = add_rank(rank, used);
    process->started = started;
    process->ended = started + 1;
    process->size = 2;
    process->task = task;
    process->launch_name = task ? NULL : "x";
    return process;
}

Test(launches, ranks_that_run_two_programs_meet_turn_by_turn)
{
    for (int is_named = 0; is_named < 2; is_named++) {
        reset();
        const char *task = is_named ? NULL : "s";
        add_at(0, 1, 6, task);
        add_at(0, 0, 2, task);
        add_at(1, 1, 4, task);
        add_at(1, 1, 8, task);
        EXPECT_RAISED(GPU_SHARED, "0:e:1 3:e:0");
        cr_expect(job.launch_count == 1 && dc_job_judge_launch(job.launches) == DC_LAUNCH_WHOLE);
    }
}

Test(launches, a_program_that_only_one_rank_runs_is_no_launch)
{
    for (int is_named = 0; is_named < 2; is_named++) {
        reset();
        const char *task = is_named ? NULL : "s";
        add_at(0, 1, 2, task);
        add_at(0, 0, 6, task);
        add_at(1, 1, 8, task);
        EXPECT_RAISED(GPU_SHARED, "");
        cr_expect(job.launch_count == 1 && job.launches->missing == 0);
    }
}

Test(launches, a_task_is_of_one_host)
{
    add_at(0, 0, 2, "s");
    add_at(0, 0, 4, "s")->host = "b";
    add_at(1, 1, 2, "s");
    judge();
    cr_expect(job.launch_count == 2 && job.launches[1].missing == 1);
}

Test(launches, with_no_name_come_in_order_of_time_whatever_their_tasks_are_called)
{
    static const char *const tasks[] = {"b", "c", "a"};
    for (int64_t nth = 0; nth < 3; nth++)
        add_at(0, 0, 2 * nth, tasks[nth]);
    judge();
    cr_assert_eq(job.launch_count, 3);
    for (size_t nth = 0; nth < 3; nth++)
        cr_expect_eq(job.launches[nth].members[0], &job.processes[nth]);
}

Test(launches, each_and_each_lone_process_is_a_cohort_of_its_own)
{
    add_lone(0, 0, 1);
    add_lone(0, 2, 3);
    add_rank(0, 0)->launch_name = "x";
    add_rank(0, 0)->launch_name = "y";
    judge();
    for (size_t i = 0; i < job.process_count; i++)
        for (size_t earlier = 0; earlier < i; earlier++)
            cr_expect_neq(job.processes[i].cohort, job.processes[earlier].cohort);
}

Test(launches, a_lost_rank_counts_against_all_its_peers_and_only_them)
{
    add_rank(0, 0)->size = 1;
    for (int rank = 0; rank < 2; rank++) {
        dc_job_process *process = add_rank(rank, 1 + rank);
        process->launch_name = "y";
        process->size = 3;
    }
    judge();
    const dc_job_process *all = job.processes;
    cr_expect(!all[0].lacks_peers && all[1].lacks_peers && all[2].lacks_peers);
    cr_expect(!dc_job_is_placed(&job));
}

Test(launches, one_run_does_not_fill_anothers_gaps)
{
    add_at(0, 0, 2, NULL);
    add_at(1, 1, 2, NULL)->run = 1;
    add_at(1, 1, 2, NULL)->is_forked = true;
    judge();
    cr_assert_eq(job.launch_count, 2);
    cr_expect_eq(dc_job_judge_launch(job.launches), DC_LAUNCH_LACKS_RANKS);
    cr_expect(job.processes[0].lacks_peers && !dc_job_is_placed(&job));
}

Test(launches, missing_ranks_come_as_ranges)
{
    static const int64_t ranks[] = {2, 3, 3, 5}, gaps[][2] = {{0, 1}, {4, 4}, {6, 8}};
    for (size_t i = 0; i < DC_COUNT(ranks); i++)
        add_rank(ranks[i], 0)->size = 9;
    judge();
    dc_job_rank_gap gap = {.last = DC_NONE};
    for (size_t i = 0; i < DC_COUNT(gaps); i++)
        cr_expect(dc_job_next_missing(job.launches, &gap) && gap.first == gaps[i][0] &&
                  gap.last == gaps[i][1]);
    cr_expect(!dc_job_next_missing(job.launches, &gap) && job.launches->missing == 6);
}

Test(launches, one_task_or_one_node_is_not_a_loss)
{
    static const struct {
        bool is_one_task, is_snapshot, has_peer;
        int64_t size;
        dc_job_launch_state state;
    } rows[] = {{true, false, false, 4, DC_LAUNCH_ONE_TASK},
                {true, false, false, 1, DC_LAUNCH_WHOLE},
                {true, false, true, 4, DC_LAUNCH_LACKS_RANKS},
                {false, true, false, 4, DC_LAUNCH_WHOLE},
                {false, false, true, DC_NONE, DC_LAUNCH_SIZE_UNKNOWN}};
    for (size_t i = 0; i < DC_COUNT(rows); i++) {
        reset();
        dc_job_process *process = add_rank(0, 0);
        process->is_one_task = rows[i].is_one_task;
        process->is_snapshot = rows[i].is_snapshot;
        process->size = rows[i].size;
        if (rows[i].has_peer)
            add_rank(1, 1)->size = rows[i].size;
        judge();
        cr_expect_eq(dc_job_judge_launch(job.launches), rows[i].state, "row %zu", i);
        cr_expect_eq(dc_job_is_placed(&job), rows[i].state != DC_LAUNCH_LACKS_RANKS);
    }
}

Test(launches, a_job_is_placed_once_no_rank_is_still_to_start_work)
{
    cr_expect(!dc_job_is_placed(&job));
    dc_job_process *late = add_lone(DC_NONE, 0, 1);
    cr_expect(!dc_job_is_placed(&job));
    add_lone(0, 0, DC_NONE)->marks = DC_MARK_INCOMPLETE;
    add_lone(DC_NONE, 0, 1);
    cr_expect(dc_job_is_placed(&job));
    late->marks = DC_MARK_INCOMPLETE;
    cr_expect(!dc_job_is_placed(&job));
    late->is_forked = true;
    cr_expect(dc_job_is_placed(&job));
}

Test(launches, only_ranks_of_one_starter_and_one_launch_start_together)
{
    static const struct {
        const char *second_starter, *expected;
        bool starts_again;
    } rows[] = {{"s", "0:e:1 1:e:0", false}, {"t", "", false}, {"s", "", true}};
    for (size_t i = 0; i < DC_COUNT(rows); i++) {
        reset();
        add_at(0, 0, 2, "a")->starter = "s";
        add_at(1, 0, 4, "b")->starter = rows[i].second_starter;
        if (rows[i].starts_again)
            add_at(1, 1, 6, "c")->starter = "s";
        cr_expect_str_eq(raised(DC_RULE_GPU_SHARED), rows[i].expected, "row %zu", i);
        cr_expect_eq(job.launch_count, rows[i].starts_again ? 2u : 1u);
    }
}

Test(launches, only_a_process_with_all_the_ranks_of_the_shell_has_inherited_them)
{
    const dc_launcher *slurm = &dc_launchers[DC_LAUNCHER_SLURM];
    const dc_ranks shell = {slurm, .local_rank = 1, .world_rank = 5, .world_size = 8};
    const dc_job_process same = {
        .launcher = slurm, .launch_name = "7.0", .rank = 5, .size = 8, .local_rank = 1};
    cr_expect(dc_job_has_inherited_ranks(&same, &shell, "7.0"));
    cr_expect(dc_job_has_inherited_ranks(&same, &shell, NULL));
    cr_expect_not(dc_job_has_inherited_ranks(&same, &shell, "7.1"));
    dc_job_process others[] = {same, same, same, same};
    others[0].launcher = &dc_launchers[DC_LAUNCHER_OPENMPI];
    others[1].rank = 4;
    others[2].size = 9;
    others[3].local_rank = 0;
    for (size_t i = 0; i < DC_COUNT(others); i++)
        cr_expect_not(dc_job_has_inherited_ranks(&others[i], &shell, NULL), "row %zu", i);
    const dc_ranks none = {NULL, DC_NONE, DC_NONE, DC_NONE, DC_NONE, NULL, NULL};
    const dc_job_process alone = {.rank = DC_NONE, .size = DC_NONE, .local_rank = DC_NONE};
    cr_expect_not(dc_job_has_inherited_ranks(&alone, &none, NULL));
}
