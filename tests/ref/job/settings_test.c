#include "tests/ref/job/jobs.h"

TestSuite(settings, .init = reset, .fini = reset);

Test(settings, only_a_setting_of_kokkos_binds_a_program)
{
    const struct {
        const char *const *variables, *const *flags;
        const char *expected;
    } rows[] = {
        {LIST("KOKKOS_DEVICE_ID=2"), NULL, "0:e:1"},
        {LIST("A=1", "KOKKOS_DEVICE_ID=1"), NULL, ""},
        {LIST("A=1"), LIST("x", "--kokkos-device-id=2"), "0:e:1"},
        {LIST("SLURM_LOCALID=2"), NULL, ""},
        {LIST("KOKKOS_NUM_THREADS=2"), LIST("--kokkos-num-threads=2"), ""},
        {LIST("SLURM_LOCALID=0", "CTEST_KOKKOS_DEVICE_TYPE=gpus", "CTEST_RESOURCE_GROUP_COUNT=1",
              "CTEST_RESOURCE_GROUP_0=gpus", "CTEST_RESOURCE_GROUP_0_GPUS=id:2,slots:1"),
         NULL, "0:e:1"},
        {LIST("KOKKOS_MAP_DEVICE_ID_BY=random"), NULL, ""},
        /* It ran, so it kept from Kokkos the flag that would have stopped it. */
        {LIST("KOKKOS_DEVICE_ID=2"), LIST("--kokkos-device-id=9"), "0:e:1"}};
    for (size_t i = 0; i < DC_COUNT(rows); i++) {
        reset();
        add_rank(0, 1)->settings = (dc_process){rows[i].variables, rows[i].flags, 0};
        cr_expect_str_eq(raised(DC_RULE_ASSIGNMENT_MISMATCH), rows[i].expected, "row %zu", i);
        if (*rows[i].expected)
            cr_expect(findings->ordinal == 1 && findings->selected == 2 &&
                      job.processes->marks == DC_MARK_MISPLACED);
    }
}

Test(settings, a_free_choice_is_wrong_if_it_shares_beside_an_idle_gpu)
{
    for (int variant = 0; variant < 3; variant++) {
        reset();
        leniency.allowed[DC_RULE_GPU_SHARED] = variant == 1;
        const char *const *second = LIST("SLURM_LOCALID=1");
        add_rank(0, 0);
        add_rank(1, 0)->settings.environment = second;
        for (int gpu = 1; variant == 2 && gpu < GPUS; gpu++)
            add_rank(1 + gpu, gpu);
        EXPECT_RAISED(ASSIGNMENT_MISMATCH, variant == 0 ? "1:e:1" : "");
    }
}

Test(settings, the_default_instance_is_what_settings_place)
{
    /* The settings select device 1. Each row has a bit for each device. */
    static const struct {
        unsigned used, by_default, own, contexts;
        int32_t home;
        const char *mismatch, *stray;
    } rows[] = {
        {4, 0, 4, 6, DC_NONE, "", ""}, /* only an instance of its own works */
        {4, 0, 4, 6, 1, "", ""},
        {4, 0, 4, 5, 0, "0:e:1", ""}, /* and Kokkos started elsewhere */
        {6, 2, 4, 6, 1, "", ""},
        {6, 4, 2, 6, 1, "0:e:1", ""},
        {4, 4, 4, 6, 1, "0:e:1", "0:w:1"}, /* something changed the device */
        {2, 2, 8, 10, 1, "", ""},          /* an instance that never launches */
        {2, 2, 0, 3, 1, "", "0:w:1"},
        {4, 0, 0, 6, 1, "", ""},            /* a library's work */
        {4, 0, 0, 4, DC_NONE, "0:e:1", ""}, /* a release that numbers no instances */
        {7, 0, 0, 7, DC_NONE, "", ""},
        {4, 0, 4, 4, 9, "", ""},
    };
    for (size_t i = 0; i < DC_COUNT(rows); i++) {
        reset();
        dc_job_process *process = add_rank(0, 0);
        process->settings.environment = LIST("KOKKOS_DEVICE_ID=1");
        process->home = rows[i].home;
        for (unsigned gpu = 0; gpu < GPUS; gpu++) {
            process->devices[gpu].is_used = rows[i].used >> gpu & 1;
            process->devices[gpu].has_default_work = rows[i].by_default >> gpu & 1;
            process->devices[gpu].has_own_instance = rows[i].own >> gpu & 1;
            process->devices[gpu].has_context = rows[i].contexts >> gpu & 1;
        }
        cr_expect_str_eq(raised(DC_RULE_ASSIGNMENT_MISMATCH), rows[i].mismatch, "row %zu", i);
        cr_expect_str_eq(raised(DC_RULE_STRAY_CONTEXT), rows[i].stray, "row %zu", i);
    }
}

Test(settings, another_runtimes_devices_are_not_kokkoss)
{
    dc_job_process *process = add_rank(0, 0);
    process->settings.environment = LIST("SLURM_LOCALID=2", "KOKKOS_MAP_DEVICE_ID_BY=mpi_rank");
    for (int i = 2; i < GPUS; i++)
        process->devices[i] =
            (dc_job_device){.gpu = &gpus[i], .type = DC_TYPE_HIP, .ordinal = i - 2};
    process->devices[2].is_used = true;
    EXPECT_RAISED(ASSIGNMENT_MISMATCH, "");
    cr_expect_eq(dc_job_placement(process).candidates, 2);
}

Test(settings, another_runtimes_work_on_the_selected_ordinal_hides_no_mismatch)
{
    dc_job_process *process = add_rank(0, 0);
    process->settings.environment = LIST("KOKKOS_DEVICE_ID=1");
    process->devices[3] =
        (dc_job_device){.gpu = &gpus[3], .type = DC_TYPE_HIP, .ordinal = 1, .is_used = true};
    EXPECT_RAISED(ASSIGNMENT_MISMATCH, "0:e:1");
}

Test(settings, without_kokkos_only_masks_and_contexts_are_judged)
{
    for (int has_unseen_work = 0; has_unseen_work < 2; has_unseen_work++) {
        reset();
        dc_job_process *process = add_rank(0, 2);
        process->evidence.has_kokkos = false;
        process->has_unseen_work = has_unseen_work;
        process->home = 1;
        process->devices[1].has_context = true;
        process->settings.environment = LIST("KOKKOS_DEVICE_ID=9", "CUDA_VISIBLE_DEVICES=0,1,2,3x");
        EXPECT_RAISED(ASSIGNMENT_ABORTS, "");
        EXPECT_RAISED(SETTING_MISREAD, "0:w:1");
        EXPECT_RAISED(STRAY_CONTEXT, has_unseen_work ? "" : "0:w:1");
        if (!has_unseen_work)
            cr_expect(first_of(DC_RULE_STRAY_CONTEXT)->ordinal == 1 &&
                      job.nodes->gpus[1].marks == (DC_MARK_STRAY | DC_MARK_IDLE));
    }
}

Test(settings, local_ranks)
{
    const char *const *stale = LIST("SLURM_LOCALID=0", "PMI_LOCAL_RANK=3");
    const char *const *unknown = LIST("PALS_LOCAL_RANKID=1");
    add_rank(0, 0)->settings.environment = stale;
    add_rank(1, 1)->settings.environment = unknown;
    add_rank(2, 2)->settings.environment = LIST("SLURM_LOCALID=0", "OMPI_COMM_WORLD_LOCAL_RANK=2");
    EXPECT_RAISED(LOCAL_RANK_CONFLICT, "0:w:1");
    EXPECT_RAISED(LOCAL_RANK_UNKNOWN, "1:w:1");
    cr_expect(first_of(DC_RULE_LOCAL_RANK_CONFLICT)->reason.setting == stale[0]);
    cr_expect(first_of(DC_RULE_LOCAL_RANK_UNKNOWN)->reason.setting == unknown[0]);
}

Test(settings, each_misreading_of_a_prediction_is_said_once)
{
    static const char first[] = "A=1", second[] = "B=1";
    dc_placement placement = {.ordinal = DC_NONE};
    dc_reason_add(&placement.reasons, DC_WHY_READ_AS, first, 0);
    dc_reason_add(&placement.reasons, DC_WHY_READ_AS, first, 1);
    dc_reason_add(&placement.reasons, DC_WHY_READ_AS, second, 0);
    dc_reason_add(&placement.reasons, DC_WHY_CUT_SHORT, second, 0);
    dc_reason_add(&placement.reasons, DC_WHY_CUT_SHORT, second, 1);
    dc_reason_add(&placement.reasons, DC_WHY_NO_GPU, second, 0);
    placement.reasons.list[placement.reasons.count].why = DC_WHY_IGNORED; /* past the end */
    add_rank(0, DC_NONE)->predicted = &placement;
    dc_job_process *running = add_rank(1, 1);
    running->predicted = &(dc_placement){.ordinal = 1};
    running->devices->has_context = true;
    EXPECT_RAISED(SETTING_MISREAD, "0:w:1 0:w:1 0:w:1");
    EXPECT_RAISED(ASSIGNMENT_ABORTS, "0:e:1");
    EXPECT_RAISED(STRAY_CONTEXT, "");
    for (size_t i = 0; i < 3; i++)
        cr_expect(findings[i].reason.number == 0 &&
                  findings[i].reason.setting == (i ? second : first));
}

Test(settings, are_not_judged_where_they_are_not_known_or_do_not_matter)
{
    const char *const *misread = LIST("CUDA_VISIBLE_DEVICES=0,1,2,3x", "KOKKOS_DEVICE_ID=3");
    for (int rank = 0; rank < 4; rank++)
        add_rank(rank, rank < 2 ? rank : DC_NONE)->settings.environment = misread;
    job.processes[0].has_lost_flags = true;
    job.processes[1].has_placement = false;
    job.processes[3].evidence.has_gpu_work = true; /* on a GPU that is not known */
    EXPECT_RAISED(SETTING_MISREAD, "3:w:1");
    EXPECT_RAISED(ASSIGNMENT_MISMATCH, "");
    EXPECT_RAISED(STRAY_CONTEXT, "");
}

Test(settings, a_mask_does_not_stop_a_runtime_that_lists_no_gpus)
{
    const char *const *no_gpu = LIST("CUDA_VISIBLE_DEVICES=");
    for (int rank = 0; rank < 3; rank++) {
        dc_job_process *process = add_rank(rank, DC_NONE);
        process->evidence.has_gpu_work = true;
        process->evidence.has_witness = rank != 1;
        process->device_count = rank == 2;
        process->settings.environment = no_gpu;
    }
    EXPECT_RAISED(ASSIGNMENT_ABORTS, "1:e:1 2:e:1");
}
