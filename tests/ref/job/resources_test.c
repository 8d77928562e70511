/* Advice, outside-allocation and far-gpu: each fires, and each is quiet. */
#include "tests/ref/job/jobs.h"

TestSuite(resources, .init = reset, .fini = reset);

Test(resources, idle_gpus)
{
    add_rank(0, DC_NONE);
    add_rank(1, 1)->gpus_on_node = 8;
    add_rank(2, 2);
    EXPECT_RAISED(GPU_IDLE, "1:a:1");
    const dc_job_figures *figures = &first_of(DC_RULE_GPU_IDLE)->figures;
    cr_expect(figures->ranks == 2 && figures->idle == 2 && figures->gpus == 4);
}

Test(resources, no_gpu_is_idle_that_is_used_or_not_the_jobs)
{
    enum {
        ALL_USED,
        TEST,
        LOST_RANK,
        UNKNOWN_GPU,
        HELD,
        MASKED,
        NOT_GIVEN,
        VARIANTS
    };
    for (int variant = 0; variant < VARIANTS; variant++) {
        reset();
        const char *const *three = LIST("SLURM_GPUS_ON_NODE=3");
        add_lone(3, 0, 5)->is_test = true; /* it saw all four, but has gone */
        for (int rank = 0; rank < 3; rank++) {
            dc_job_process *process = add_rank(rank, rank);
            process->is_test = variant == TEST;
            process->size = variant == LOST_RANK ? 4 : DC_NONE;
            process->device_count = variant == MASKED ? 3 : 4;
            if (variant == NOT_GIVEN)
                process->settings.environment = three;
        }
        if (variant == ALL_USED || variant == UNKNOWN_GPU)
            add_rank(3, variant == ALL_USED ? 3 : DC_NONE)->evidence.has_gpu_work = true;
        gpus[3].outsider = variant == HELD ? &(dc_job_outsider){7, "other"} : NULL;
        cr_expect_str_eq(raised(DC_RULE_GPU_IDLE), "", "variant %d", variant);
    }
}

Test(resources, a_job_that_was_given_one_gpu_leaves_none_idle)
{
    add_rank(0, 0)->settings.environment = LIST("SLURM_GPUS_ON_NODE=1");
    EXPECT_RAISED(GPU_IDLE, "");
}

Test(resources, a_hidden_gpu_is_idle_if_it_was_given_or_predicted)
{
    for (int is_predicted = 0; is_predicted < 2; is_predicted++) {
        reset();
        dc_job_process *process = add_rank(0, 0);
        process->device_count = 1;
        process->gpus_on_node = 2;
        process->predicted = is_predicted ? &(dc_placement){0} : NULL;
        process->settings.environment = LIST(is_predicted ? "A=1" : "SLURM_GPUS_ON_NODE=2");
        EXPECT_RAISED(GPU_IDLE, "0:a:1");
    }
}

Test(resources, unused_gpus)
{
    for (int rank = 0; rank < 5; rank++)
        add_rank(rank, rank == 4 ? 0 : DC_NONE);
    job.processes[0].device_count = 1;
    job.processes[1].device_count = 0;
    job.processes[2].evidence.has_witness = false;
    job.processes[3].marks = DC_MARK_INCOMPLETE;
    EXPECT_RAISED(GPU_UNUSED, "0:a:1");
}

Test(resources, contended_gpus)
{
    gpus[1].outsider = gpus[2].outsider = &(dc_job_outsider){7, "other"};
    add_rank(0, 0);
    add_rank(1, 1);
    EXPECT_RAISED(GPU_CONTENDED, "1:a:1");
}

Test(resources, outside_the_allocation)
{
    static const struct {
        size_t visible;
        int32_t number;
        bool is_predicted;
        const char *given, *expected;
    } rows[] = {{3, 0, false, "SLURM_STEP_GPUS=2,3", "0:w:1"},
                {4, 2, false, "SLURM_STEP_GPUS=2,3", ""},
                {2, 0, false, "SLURM_STEP_GPUS=2,3", ""}, /* a control group numbers them afresh */
                {1, 2, false, "SLURM_STEP_GPUS=0,1", "0:w:1"},
                {4, DC_NONE, false, "SLURM_STEP_GPUS=2,3", ""},
                {4, 1, true, "SLURM_STEP_GPUS=2,3", ""},
                {4, 2, true, "SLURM_STEP_GPUS=0,1", "0:w:1"}};
    for (size_t i = 0; i < DC_COUNT(rows); i++) {
        reset();
        dc_job_process *process = add_rank(0, 0);
        process->settings.environment = LIST("SLURM_GPUS_ON_NODE=2", rows[i].given);
        process->predicted = rows[i].is_predicted ? &(dc_placement){0} : NULL;
        process->device_count = rows[i].visible > 1 ? 2 : 1;
        process->gpus_on_node = (int32_t)rows[i].visible;
        process->devices->number = rows[i].number;
        cr_expect_str_eq(raised(DC_RULE_OUTSIDE_ALLOCATION), rows[i].expected, "row %zu", i);
        cr_expect_eq(dc_job_gap(process, DC_RULE_OUTSIDE_ALLOCATION),
                     rows[i].number == DC_NONE ? DC_GAP_NO_ALLOCATION : DC_GAP_NONE);
        if (*rows[i].expected)
            cr_expect(first_of(DC_RULE_OUTSIDE_ALLOCATION)->reason.setting == rows[i].given &&
                      first_of(DC_RULE_OUTSIDE_ALLOCATION)->node_gpu == rows[i].number);
    }
}

Test(resources, shared_cpus)
{
    static const struct {
        const char *cpus[3];
        uint32_t threads;
        const char *expected;
        dc_job_figures figures;
    } rows[] = {{{"0-2", "0-2", "0-2"}, 1, "", {0}},
                {{"0", "1", "8191"}, 1, "", {0}},
                {{"0", "4-9", "0"}, 1, "0:a:1 2:a:0", {.ranks = 2, .threads = 2, .cpus = 1}},
                {{"0-1", "0", "1"}, 1, "1:a:1 2:a:0 0:a:0", {.ranks = 3, .threads = 3, .cpus = 2}},
                {{"0-3", "4-6", "8-11"}, 4, "1:a:1", {.ranks = 1, .threads = 4, .cpus = 3}},
                {{"0", "0", NULL}, 1, "", {0}}};
    for (size_t i = 0; i < DC_COUNT(rows); i++) {
        reset();
        for (int rank = 0; rank < 3; rank++) {
            dc_job_process *process = add_rank(rank, rank);
            process->cpus = rows[i].cpus[rank] ? cpus(rows[i].cpus[rank]) : NULL;
            process->threads = rows[i].threads;
        }
        add_lone(3, 10, 20)->cpus = cpus("0"); /* of no launch */
        cr_expect_str_eq(raised(DC_RULE_CPUS_SHARED), rows[i].expected, "row %zu", i);
        if (!*rows[i].expected)
            continue;
        const dc_job_figures *figures = &first_of(DC_RULE_CPUS_SHARED)->figures;
        cr_expect(figures->ranks == rows[i].figures.ranks &&
                  figures->cpus == rows[i].figures.cpus &&
                  figures->threads == rows[i].figures.threads);
        for (int rank = 0; rank < 3; rank++)
            cr_expect_eq(job.processes[rank].node->processes[1 + rank]->rank, rank);
    }
}

Test(resources, one_rank_can_have_too_few_cpus_for_its_threads)
{
    dc_job_process *process = add_rank(0, 0);
    process->cpus = cpus("0");
    process->threads = 2;
    EXPECT_RAISED(CPUS_SHARED, "0:a:1");
}

Test(resources, far_gpus_and_far_cpus)
{
    static const struct {
        const char *cpus;
        int32_t used, nearest;
        bool has_far_cpus;
    } rows[] = {{"0-1", 0, DC_NONE, false}, {"1-5", 0, DC_NONE, false}, {"2", 0, 2, true},
                {"0", 3, 0, true},          {"6", 0, DC_NONE, true},    {"6", 3, 0, true},
                {"3-6,8", 0, 2, true},      {"20", 3, DC_NONE, true},   {"0", 1, DC_NONE, false},
                {NULL, 3, DC_NONE, false}};
    for (size_t i = 0; i < DC_COUNT(rows); i++) {
        reset();
        gpus[0].around = around("0-1", "0-7");
        gpus[2].around = around("2-3", "0-7");
        gpus[3].around = around("8-9", "8-15");
        dc_job_process *process = add_rank(0, rows[i].used);
        process->cpus = rows[i].cpus ? cpus(rows[i].cpus) : NULL;
        const dc_job_device *device = &process->devices[rows[i].used];
        bool is_far = rows[i].nearest != DC_NONE;
        cr_expect_str_eq(raised(DC_RULE_FAR_CPUS), rows[i].has_far_cpus ? "0:a:1" : "", "%zu", i);
        cr_expect_str_eq(raised(DC_RULE_FAR_GPU), is_far ? "0:w:1" : "", "row %zu", i);
        cr_expect(device->has_far_cpus == rows[i].has_far_cpus &&
                  device->marks == (is_far ? DC_MARK_FAR : 0));
        cr_expect(!is_far || device->nearest == rows[i].nearest, "row %zu", i);
    }
}

Test(resources, the_first_gpu_with_some_of_the_cpus_beside_it_is_near_enough)
{
    gpus[0].around = around("0", "0-3");
    gpus[1].around = around("1-3", "0-3");
    gpus[2].around = around("4", "4");
    add_rank(0, 2)->cpus = cpus("0-3");
    cr_expect_eq(first_of(DC_RULE_FAR_GPU)->device->nearest, 0);
}

Test(resources, a_gpu_that_cannot_be_told_from_others_is_not_far)
{
    gpus[0].around = around("0", "0");
    gpus[0].is_partition = true;
    dc_job_process *process = add_rank(0, 0);
    process->cpus = cpus("1");
    process->devices->number = DC_NONE;
    EXPECT_RAISED(FAR_CPUS, "");
}
