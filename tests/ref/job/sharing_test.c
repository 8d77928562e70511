#include "tests/ref/job/jobs.h"

TestSuite(sharing, .init = reset, .fini = reset);

Test(sharing, is_an_error_beside_an_idle_gpu)
{
    add_rank(3, 1);
    add_rank(1, 1);
    add_rank(2, 0);
    add_rank(64, 1);
    EXPECT_RAISED(GPU_SHARED, "1:e:1 0:e:0 3:e:0");
    const dc_job_finding *found = first_of(DC_RULE_GPU_SHARED);
    cr_expect(found->node_gpu == 1 && found->device->gpu == &gpus[1]);
    cr_expect(found->figures.ranks == 3 && found->figures.gpus == 4 && found->figures.idle == 2);
    cr_expect(found->figures.local_ranks == 0xB && !found->figures.through_mps);
    const dc_job_node *node = job.nodes;
    cr_expect(node->idle_gpus == 2 &&
              node->marks == (DC_MARK_SHARED | DC_MARK_MISPLACED | DC_MARK_IDLE));
    cr_expect(node->gpus[0].marks == 0 && node->gpus[1].marks == DC_MARK_SHARED &&
              node->gpus[2].marks == DC_MARK_IDLE);
}

Test(sharing, is_a_warning_with_none_idle_and_tells_mps)
{
    for (int rank = 0; rank < 6; rank++)
        add_rank(rank, rank % GPUS);
    gpus[0].has_mps = true;
    EXPECT_RAISED(GPU_SHARED, "0:w:1 1:w:1 4:w:0 5:w:0");
    cr_expect(findings[0].figures.through_mps && !findings[1].figures.through_mps);
    cr_expect_eq(job.nodes->marks, DC_MARK_SHARED);
}

Test(sharing, counts_gpus_behind_masks_but_not_those_of_other_jobs)
{
    static const struct {
        const char *given, *expected;
        uint32_t idle;
    } rows[] = {{"A=1", "0:e:1 1:e:0", 2},
                {"SLURM_GPUS_ON_NODE=1", "0:w:1 1:w:0", 0},
                {"SLURM_GPUS_ON_NODE=2", "0:e:1 1:e:0", 1},
                {"SLURM_GPUS_ON_NODE=8", "0:e:1 1:e:0", 2}};
    for (size_t i = 0; i < DC_COUNT(rows); i++) {
        reset();
        const char *const *environment = LIST(rows[i].given);
        for (int rank = 0; rank < 2; rank++) {
            dc_job_process *process = add_rank(rank, 0);
            process->device_count = 1;
            process->gpus_on_node = 3 - rank;
            process->settings.environment = environment;
        }
        EXPECT_RAISED(GPU_SHARED, rows[i].expected);
        cr_expect(findings->figures.idle == rows[i].idle && job.nodes->hidden_gpus == 2);
    }
}

Test(sharing, needs_an_overlap_between_launches)
{
    static const struct {
        int64_t started, ended, first_ended;
        const char *expected;
    } rows[] = {
        {19, 30, 20, "0:e:1 1:e:0"}, {20, 30, 20, ""},      {0, 10, 20, ""},
        {0, 11, 20, "1:e:1 0:e:0"},  {15, 30, DC_NONE, ""}, {15, DC_NONE, 20, "0:e:1 1:e:0"}};
    for (size_t i = 0; i < DC_COUNT(rows); i++) {
        reset();
        add_lone(0, 10, rows[i].first_ended);
        add_lone(0, rows[i].started, rows[i].ended);
        EXPECT_RAISED(GPU_SHARED, rows[i].expected);
    }
}

Test(sharing, sees_a_long_process_behind_a_short_one)
{
    add_lone(0, 0, 100);
    add_lone(0, 10, 20);
    add_lone(0, 30, 40);
    add_lone(0, 100, 110);
    EXPECT_RAISED(GPU_SHARED, "0:e:1 1:e:0 2:e:0");
    cr_expect(job.processes[2].period == job.processes &&
              job.processes[3].period == &job.processes[3]);
}

Test(sharing, a_gpu_of_an_earlier_launch_is_idle_all_the_same)
{
    for (int gpu = 1; gpu < GPUS; gpu++)
        add_lone(gpu, 0, gpu == 1 ? 11 : 10);
    add_rank(0, 0);
    add_rank(1, 0);
    cr_expect_eq(first_of(DC_RULE_GPU_SHARED)->figures.idle, 0); /* the first joins them all */
    reset();
    for (int gpu = 1; gpu < GPUS; gpu++)
        add_lone(gpu, 0, 10);
    add_rank(0, 0);
    add_rank(1, 0);
    cr_expect_eq(first_of(DC_RULE_GPU_SHARED)->figures.idle, 3);
    cr_expect_eq(job.nodes->idle_gpus, 0);
}

Test(sharing, each_launch_in_turn_has_figures_of_its_own)
{
    for (int rank = 0; rank < 6; rank++) {
        dc_job_process *process = add_rank(rank % 3, rank % 3 / 2);
        process->launch_name = rank < 3 ? "x" : "y";
        process->started = rank < 3 ? 10 : 30;
        process->ended = process->started + 1;
    }
    EXPECT_RAISED(GPU_SHARED, "0:e:1 1:e:0 3:e:1 4:e:0");
    for (const dc_job_finding *found = findings; found < findings + finding_count; found++)
        cr_expect(found->rule != DC_RULE_GPU_SHARED ||
                  (found->figures.ranks == 2 && found->figures.idle == 2));
}

Test(sharing, ranks_are_named_in_order_of_rank_and_not_of_start)
{
    add_rank(0, 0)->started = 12;
    add_rank(1, 0);
    EXPECT_RAISED(GPU_SHARED, "0:e:1 1:e:0");
}

/* Rank 1 starts when the others have ended, so only its launch ties it to rank 0. */
Test(sharing, ranks_of_a_launch_meet_whatever_lies_between_them_or_was_judged_before)
{
    for (int64_t stale = 0; stale < 3; stale++) {
        reset();
        add_rank(0, 0);
        add_lone(1, 10, 20);
        dc_job_process *late = add_rank(1, 0);
        late->started = 30;
        late->ended = 40;
        add_rank(0, 2)->launch_name = "y";
        job.processes[stale].cohort_started = 99;
        EXPECT_RAISED(GPU_SHARED, "0:e:1 2:e:0");
    }
}

Test(sharing, a_process_with_no_end_may_keep_its_gpu_busy)
{
    add_lone(1, 0, DC_NONE);
    add_rank(0, 0);
    add_rank(1, 0);
    cr_expect_eq(first_of(DC_RULE_GPU_SHARED)->figures.idle, 2);
}

Test(sharing, so_may_a_context_whose_work_went_unseen)
{
    for (int rank = 0; rank < 2; rank++) {
        dc_job_process *process = add_rank(rank, 0);
        process->has_unseen_work = rank == 0;
        process->devices[1 + rank].has_context = true;
    }
    cr_expect_eq(first_of(DC_RULE_GPU_SHARED)->figures.idle, 2);
}

static dc_job_process *without_kokkos(dc_job_process *process)
{
    process->evidence.has_kokkos = false;
    process->marks = process->ended == DC_NONE ? DC_MARK_INCOMPLETE : 0;
    return process;
}

Test(sharing, a_tool_without_kokkos_is_no_rival_of_its_own_program)
{
    add_lone(0, 10, 20);
    without_kokkos(add_lone(0, 12, 14));
    EXPECT_RAISED(GPU_SHARED, "");
    for (int differs = 0; differs < 3; differs++) {
        reset();
        add_rank(0, 0);
        dc_job_process *tool = without_kokkos(add_rank(differs == 1, 0));
        tool->started = 12;
        tool->launch_name = differs == 2 ? "y" : "x";
        EXPECT_RAISED(GPU_SHARED, differs ? "0:e:1 1:e:0" : "");
    }
}

Test(sharing, a_long_process_of_the_other_kind_hides_no_rivals)
{
    for (int has_kokkos = 0; has_kokkos < 2; has_kokkos++) {
        reset();
        add_lone(0, 0, 100)->evidence.has_kokkos = !has_kokkos;
        add_lone(0, 10, 30)->evidence.has_kokkos = has_kokkos;
        add_lone(0, 20, 40)->evidence.has_kokkos = has_kokkos;
        EXPECT_RAISED(GPU_SHARED, "1:e:1 2:e:0");
    }
}

Test(sharing, a_missing_end_without_kokkos_is_a_loss_only_before_a_rival)
{
    static const struct {
        int32_t gpu;
        int64_t started, pid;
        const char *host;
        bool has_kokkos, is_loss;
    } next[] = {{1, 20, 1, "a", false, false}, {0, 20, 1, "a", false, true},
                {0, 0, 1, "a", false, false},  {0, 20, 1, "a", true, false},
                {0, 20, 0, "a", false, false}, {0, 20, 0, "b", false, true}};
    for (size_t i = 0; i < DC_COUNT(next); i++) {
        reset();
        dc_job_process *first = without_kokkos(add_lone(0, 10, DC_NONE));
        dc_job_process *other = add_lone(next[i].gpu, next[i].started, next[i].started + 1);
        gpus[0].uuid = "GPU-2b0068d5-2fdb-6028-b961-727e19fa04f6"; /* it joins the hosts */
        other->evidence.has_kokkos = next[i].has_kokkos;
        other->pid = next[i].pid;
        other->host = next[i].host;
        judge();
        cr_expect_eq(!!(first->marks & DC_MARK_INCOMPLETE), next[i].is_loss, "row %zu", i);
    }
}

Test(sharing, only_a_later_rival_makes_a_missing_end_a_loss_on_any_gpu)
{
    for (int64_t started = 5; started <= 15; started += 10) {
        reset();
        dc_job_process *process = without_kokkos(add_lone(2, 10, DC_NONE));
        without_kokkos(add_lone(2, started, 20));
        judge();
        cr_expect_eq(!!(process->marks & DC_MARK_INCOMPLETE), started > 10);
    }
}

Test(sharing, a_program_of_its_own_rank_hides_no_later_rival)
{
    dc_job_process *first = without_kokkos(add_lone(0, 10, DC_NONE));
    add_lone(0, 20, 30);
    without_kokkos(add_lone(0, 40, 50));
    judge();
    cr_expect(first->marks & DC_MARK_INCOMPLETE);
}

Test(sharing, a_missing_end_is_a_loss_beside_whole_peers_with_kokkos_or_before_any_work)
{
    enum {
        ALL_ALIKE,
        PEER_ENDS,
        HAS_KOKKOS,
        NO_WORK,
        IS_SNAPSHOT,
        IS_PREDICTED,
        CASES
    };
    for (int which = 0; which < CASES; which++) {
        reset();
        dc_job_process *rank = add_rank(0, which == NO_WORK ? DC_NONE : 0), *peer = add_rank(1, 1);
        rank->ended = DC_NONE;
        peer->ended = which == PEER_ENDS ? 20 : DC_NONE;
        without_kokkos(peer);
        without_kokkos(rank)->evidence.has_kokkos = which == HAS_KOKKOS;
        rank->is_snapshot = which == IS_SNAPSHOT;
        rank->predicted = which == IS_PREDICTED ? &(dc_placement){0} : NULL;
        judge();
        cr_expect(which != ALL_ALIKE || !(peer->marks & DC_MARK_INCOMPLETE));
        cr_expect_eq(!!(rank->marks & DC_MARK_INCOMPLETE), which != ALL_ALIKE, "case %d", which);
    }
}

Test(sharing, tests_and_runs_are_not_ranks)
{
    for (uint32_t scope = 0; scope < 3; scope++)
        add_lone(0, 10 - scope, 20)->scope = scope % 2;
    EXPECT_RAISED(GPU_SHARED, "2:e:1 0:e:0");
}

Test(sharing, a_process_does_not_share_with_itself)
{
    dc_job_process *process = add_rank(0, 0);
    process->devices[1] = process->devices[0]; /* through a second runtime */
    EXPECT_RAISED(GPU_SHARED, "");
    cr_expect_eq(job.nodes->gpu_count, 3);
}

Test(sharing, partitions_with_one_name_go_by_number_or_not_at_all)
{
    static const struct {
        int32_t numbers[2];
        const char *expected;
        size_t gpu_count;
    } rows[] = {{{1, 1}, "0:w:1 1:w:0", 1}, {{1, 0}, "", 2}, {{DC_NONE, DC_NONE}, "", 0}};
    for (size_t i = 0; i < DC_COUNT(rows); i++) {
        reset();
        gpus[0].is_partition = true;
        for (int rank = 0; rank < 2; rank++) {
            dc_job_process *process = add_rank(rank, 0);
            process->device_count = 1;
            process->devices->number = rows[i].numbers[rank];
        }
        EXPECT_RAISED(GPU_SHARED, rows[i].expected);
        cr_expect_eq(job.nodes->gpu_count, rows[i].gpu_count);
        cr_expect_eq(dc_job_gap(job.processes, DC_RULE_GPU_SHARED),
                     rows[i].gpu_count ? DC_GAP_NONE : DC_GAP_GPUS_NOT_COMPARABLE);
    }
}

Test(sharing, a_whole_gpu_is_one_whatever_its_number)
{
    add_rank(0, 0)->devices->number = DC_NONE;
    add_rank(1, 0)->devices[1].number = DC_NONE;
    gpus[1].pci = gpus[0].pci; /* as MIG instances have */
    EXPECT_RAISED(GPU_SHARED, "0:e:1 1:e:0");
    cr_expect(job.nodes->gpu_count == GPUS && job.nodes->gpus[0].gpu == &gpus[1]);
    cr_expect(job.nodes->gpus[0].number == 1 && job.nodes->gpus[1].number == 0);
}

Test(sharing, a_host_program_leaves_no_gpu_idle)
{
    add_rank(0, DC_NONE)->gpus_on_node = 8;
    judge();
    cr_expect(job.nodes->gpu_count == 0 && job.nodes->idle_gpus == 0 && job.nodes->marks == 0);
}

static void count_errors(void *errors, const dc_job_finding *finding)
{
    *(int *)errors += finding->rule == DC_RULE_GPU_SHARED && finding->severity == DC_ERROR;
}

/* As `assign` and the guard call it. */
Test(sharing, one_node_is_judged_on_its_own_with_gpus_that_no_rank_sees)
{
    dc_job_process *second = add_rank(0, 0), *first = add_rank(0, 0);
    first->pid = DC_NONE;
    first->device_count = second->device_count = 1;
    dc_job_node node = {.processes = (dc_job_process *[]){second, first},
                        .process_count = 2,
                        .gpus = (dc_job_node_gpu[3]){{.gpu = &gpus[1]}},
                        .gpu_count = 1};
    int errors = 0;
    dc_job_list_gpus(&node);
    dc_job_judge_node(&node, &(dc_job_sink){count_errors, &errors});
    cr_expect(errors == 2 && node.gpu_count == 2 && node.processes[0] == first);
}
