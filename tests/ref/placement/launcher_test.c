/* Ranks that carry the variables of several launchers, and what Slurm says of their GPUs. */
#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

#include "ref/placement/allocation.h"
#include "ref/placement/scope.h"
#include "tests/ref/placement/settings.h"

/* Slurm 24.11's src/common/env.c, for a batch shell and for task 2 of a step of 4 on one node. */
#define BATCH "SLURM_JOB_ID=7 SLURM_LOCALID=0 SLURM_PROCID=0 SLURM_NODEID=0 "
#define STEP(rank, here, all)                                                                      \
    "SLURM_JOB_ID=7 SLURM_STEP_ID=0 SLURM_NODEID=0 SLURM_LOCALID=" #rank " SLURM_PROCID=" #rank    \
    " SLURM_STEP_TASKS_PER_NODE=" #here " SLURM_STEP_NUM_TASKS=" #all " "
/* Its mpi_cray_shasta.c. */
#define SHASTA(rank, size)                                                                         \
    "PALS_APID=7.0 PALS_LOCAL_RANKID=" #rank " PALS_RANKID=" #rank " PMI_LOCAL_RANK=" #rank        \
    " PMI_LOCAL_SIZE=" #size " PMI_RANK=" #rank " PMI_SIZE=" #size " "
#define OMPI(rank, size)                                                                           \
    "OMPI_COMM_WORLD_LOCAL_RANK=" #rank " OMPI_COMM_WORLD_LOCAL_SIZE=" #size                       \
    " OMPI_COMM_WORLD_RANK=" #rank " OMPI_COMM_WORLD_SIZE=" #size " "
#define HYDRA "MPI_LOCALRANKID=1 MPI_LOCALNRANKS=2 PMI_RANK=1 PMI_SIZE=2 "
#define FLUX(rank, size)                                                                           \
    "FLUX_TASK_LOCAL_ID=" #rank " FLUX_TASK_RANK=" #rank " FLUX_JOB_SIZE=" #size " "
#define JSM                                                                                        \
    "JSM_NAMESPACE_LOCAL_RANK=1 JSM_NAMESPACE_LOCAL_SIZE=6 JSM_NAMESPACE_RANK=1 "                  \
    "JSM_NAMESPACE_SIZE=6 "
#define TORCH "LOCAL_RANK=1 LOCAL_WORLD_SIZE=2 RANK=3 WORLD_SIZE=4 TORCHELASTIC_RUN_ID=none "

Test(launchers, the_one_that_started_the_rank_numbers_it)
{
    static const struct {
        const char *settings, *expected;
    } rows[] = {
        {STEP(2, 4, 4) SHASTA(2, 4), "slurm 2/4 2/4"},
        {STEP(0, 1, 1) SHASTA(0, 1), "slurm 0/1 0/1"},
        {FLUX(2, 4) SHASTA(2, 4), "flux 2/4 2/4"},
        {JSM OMPI(1, 6), "jsrun 1/6 1/6"},
        {JSM OMPI(1, 2), "openmpi 1/2 1/2"},
        {JSM OMPI(2, 6), "openmpi 2/6 2/6"},
        /* Rank 0 agrees with the shell around it, yet it is its own launcher's like the others. */
        {BATCH SHASTA(0, 4), "pals 0/4 0/4"},
        {STEP(0, 1, 1) SHASTA(0, 4), "pals 0/4 0/4"},
        {BATCH OMPI(0, 4), "openmpi 0/4 0/4"},
        {STEP(0, 1, 2) OMPI(0, 1), "openmpi 0/1 0/1"},
        {STEP(0, 1, 2) "PMI_LOCAL_RANK=0 PMI_LOCAL_SIZE=1 PMI_RANK=1", "pmi 0/1 1/-1"},
        {STEP(0, 1, 2) "PMI_LOCAL_RANK=0 PMI_LOCAL_SIZE=2", "pmi 0/2 -1/-1"},
        {STEP(0, 2, 2) "PMI_LOCAL_RANK=1 PMI_LOCAL_SIZE=2", "pmi 1/2 -1/-1"},
        /* Left over from the interactive step around srun. */
        {STEP(1, 2, 2) SHASTA(0, 1), "slurm 1/2 1/2"},
        {STEP(1, 2, 2) "PMI_LOCAL_RANK=0 PMI_LOCAL_SIZE=1", "slurm 1/2 1/2"},
        {FLUX(1, 2) SHASTA(0, 1), "flux 1/-1 1/2"},
        {FLUX(0, 1) "PALS_LOCAL_RANKID=1", "pals 1/-1 -1/-1"},
        {"PALS_LOCAL_RANKID=1 PMI_LOCAL_RANK=0 PMI_LOCAL_SIZE=1", "pals 1/-1 -1/-1"},
        {"PALS_LOCAL_RANKID=1 PALS_LOCAL_SIZE=2 PMI_LOCAL_RANK=1", "pals 1/2 -1/-1"},
        {"PALS_RANKID=1 PMI_LOCAL_SIZE=2", "pals -1/-1 1/-1"},
        {"SLURM_PROCID=1 SLURM_STEP_NUM_TASKS=2 PMI_LOCAL_RANK=0", "pmi 0/-1 -1/-1"},
        {STEP(0, 1, 2) FLUX(1, 2), "flux 1/-1 1/2"},
        {FLUX(0, 1) JSM, "flux 0/-1 0/1"},
        {STEP(0, 1, 2) JSM, "jsrun 1/6 1/6"},
        {FLUX(0, 1) "PMI_LOCAL_RANK=1", "pmi 1/-1 -1/-1"},
        {STEP(2, 4, 4) "PMI_RANK=2 PMI_SIZE=4", "slurm 2/4 2/4"},
        /* As Intel MPI 2021.19's mpiexec printed them. */
        {BATCH HYDRA "I_MPI_HYDRA_UUID=ce710000-27c3-028e-7763-06006021c40c", "intelmpi 1/2 1/2"},
        {HYDRA "MV2_COMM_WORLD_LOCAL_RANK=1 I_MPI_HYDRA_UUID=1", "mvapich 1/-1 -1/-1"},
        {OMPI(1, 2) "MV2_COMM_WORLD_LOCAL_RANK=0", "openmpi 1/2 1/2"},
        {HYDRA "MPT_LRANK=0", "mpich 1/2 1/2"},
        {BATCH "MPT_LRANK=1 MPT_MPI_RANK=5 PALS_LOCAL_RANKID=0", "mpt 1/-1 5/-1"},
        {TORCH, "torchrun 1/2 3/4"},
        {STEP(0, 1, 2) TORCH, "torchrun 1/2 3/4"},
        {OMPI(1, 2) TORCH, "torchrun 1/2 3/4"},
        {"LOCAL_RANK=0 LOCAL_WORLD_SIZE=1 RANK=0 WORLD_SIZE=1 TORCHELASTIC_RUN_ID=x",
         "torchrun 0/1 0/1"},
        /* LOCAL_RANK from DeepSpeed, from a wrapper, and worked out too early in a batch script. */
        {STEP(0, 1, 2) "LOCAL_RANK=1 RANK=1 WORLD_SIZE=8", "pytorch 1/-1 1/8"},
        {OMPI(0, 1) "LOCAL_RANK=1", "pytorch 1/-1 -1/-1"},
        {OMPI(1, 2) "LOCAL_RANK=1", "openmpi 1/2 1/2"},
        {STEP(2, 4, 4) "LOCAL_RANK=0", "slurm 2/4 2/4"},
        {"RANK=3 WORLD_SIZE=4", "none -1/-1 -1/-1"},
    };
    EACH_ROW (row, rows) {
        const dc_process *process = process_of(row->settings);
        dc_ranks got = dc_launcher_ranks(process);
        char text[64];
        snprintf(text, sizeof text, "%s %d/%d %d/%d", got.launcher ? got.launcher->name : "none",
                 got.local_rank, got.local_size, got.world_rank, got.world_size);
        cr_expect_str_eq(text, row->expected, "%s: %s", row->settings, text);
        for (const char *const *entry = process->environment; *entry; entry++)
            cr_expect(dc_process_affects_placement(*entry), "%s", *entry);
    }
}

Test(launchers, the_table_is_in_order_and_has_a_remedy_for_everything)
{
    static const char *const outermost_first[DC_LAUNCHER_LIMIT] = {
        "slurm", "jsrun",    "flux",    "pmi",     "pals",    "mpt",
        "mpich", "intelmpi", "mvapich", "openmpi", "pytorch", "torchrun"};
    EACH_ROW (l, dc_launchers) {
        cr_assert(l->depth >= 1 && l->depth <= DC_LAUNCHER_LIMIT);
        cr_expect_str_eq(outermost_first[l->depth - 1], l->name);
        cr_expect_eq(l->masks_each_rank, l->depth <= 3, "%s", l->name);
        cr_expect_eq(l->is_without_mpi, strstr(l->name, "torch") != NULL, "%s", l->name);
        /* The columns of 1.0.0 say the same as the trait. */
        const dc_series *series;
        for (size_t i = 0; (series = dc_release_series(i)); i++)
            cr_expect_eq(dc_assign_reads((dc_release){series, .version = series->first}, l),
                         l->kokkos_order > 0 && l->kokkos_adopted <= series->rank_variables);
        cr_expect_eq(l->kokkos_order == 0, l->kokkos_adopted == 0);
        for (dc_remedy remedy = 0; remedy < DC_REMEDY_LIMIT; remedy++)
            cr_expect_eq(dc_launcher_remedy(l, remedy), l->remedies[remedy]
                                                            ? l->remedies[remedy]
                                                            : dc_launcher_remedy(NULL, remedy));
    }
    const dc_launcher *intel = &dc_launchers[DC_LAUNCHER_INTEL_MPI],
                      *mpich = &dc_launchers[DC_LAUNCHER_MPICH];
    cr_expect(intel->kokkos_order == mpich->kokkos_order &&
              intel->kokkos_adopted == mpich->kokkos_adopted);
    cr_expect(strstr(dc_launcher_remedy(NULL, DC_REMEDY_OWN_GPU), "devcheck bind"));
}

Test(launchers, a_process_is_alone_unless_it_is_numbered_among_others)
{
    static const char *const alone[] = {"", "PMI_RANK=1", OMPI(0, 1), BATCH, STEP(0, 1, 2)};
    static const char *const numbered[] = {OMPI(0, 2),
                                           OMPI(1, 1),
                                           STEP(0, 2, 2),
                                           "SLURM_LOCALID=0",
                                           "SLURM_LOCALID=1 SLURM_JOB_ID=7",
                                           "SLURM_JOB_ID=7 FLUX_TASK_LOCAL_ID=0"};
    EACH_ROW (settings, alone)
        cr_expect(dc_launcher_is_alone(process_of(*settings)), "%s", *settings);
    EACH_ROW (settings, numbered)
        cr_expect_not(dc_launcher_is_alone(process_of(*settings)), "%s", *settings);
}

Test(launchers, the_outermost_scheduler_names_the_job)
{
    static const struct {
        const char *settings, *job;
    } rows[] = {{"PBS_JOBID=1.pbs", "1.pbs"},
                {"FLUX_JOB_ID=f2 PBS_JOBID=1.pbs", "f2"},
                {"FLUX_JOB_ID=f2 LSB_JOBID=3", "3"},
                {BATCH "FLUX_JOB_ID=f2", "7"}};
    EACH_ROW (row, rows)
        cr_expect_str_eq(dc_launcher_scheduler_job(process_of(row->settings)), row->job);
    cr_expect_null(dc_launcher_scheduler_job(process_of(OMPI(0, 2))));
}

Test(slurm, any_binding_but_none_gives_a_task_gpus_of_its_own)
{
    static const struct {
        const char *settings, *binding;
    } rows[] = {
        {STEP(1, 2, 2), NULL},
        {STEP(1, 2, 2) SHASTA(1, 2) "SLURM_TRES_BIND=gres/gpu:per_task:1", "SLURM_TRES_BIND"},
        {STEP(1, 2, 2) "SLURM_TRES_BIND=gres/gpu:verbose,closest+gres/nic:none", "SLURM_TRES_BIND"},
        {STEP(1, 2, 2) "SLURM_TRES_BIND=gres/nic:none+gres/gpu:map_gpu:1,0", "SLURM_TRES_BIND"},
        {STEP(1, 2, 2) "SLURM_TRES_BIND=gres/gpu:verbose,none SLURM_TRES_PER_TASK=gres/gpu=1",
         NULL},
        {STEP(1, 2, 2) "SLURM_TRES_BIND=gres/nic:closest SLURM_TRES_PER_TASK=cpu=8", NULL},
        {STEP(1, 2, 2) "SLURM_TRES_PER_TASK=cpu=8,gres/gpu=1", "SLURM_TRES_PER_TASK"},
        {STEP(1, 2, 2) "SLURMD_TRES_BIND=gres/gpu:single:2 SLURM_GPU_BIND=none",
         "SLURMD_TRES_BIND"},
        {STEP(1, 2, 2) "SLURM_GPU_BIND=closest", "SLURM_GPU_BIND"},
        {STEP(1, 2, 2) "SLURM_GPUS_PER_TASK=1", "SLURM_GPUS_PER_TASK"},
        {BATCH "SLURM_GPUS_PER_TASK=1", NULL},
        {STEP(0, 1, 2) OMPI(1, 2) "SLURM_GPUS_PER_TASK=1", NULL},
    };
    EACH_ROW (row, rows) {
        const dc_process *process = process_of(row->settings);
        cr_expect_eq(dc_launcher_gpu_binding(process), dc_process_find(process, row->binding), "%s",
                     row->settings);
    }
}

Test(scope, a_mask_of_one_gpu_may_be_the_ranks_own)
{
    static const struct {
        const char *settings;
        uint32_t visible;
        bool masks_differ;
        dc_scope scope;
    } rows[] = {
        {STEP(1, 2, 2) "SLURM_GPU_BIND=closest", 2, false, DC_SCOPE_BOUND},
        {STEP(1, 2, 2) "CUDA_VISIBLE_DEVICES=1", 1, false, DC_SCOPE_OWN_MASK},
        {STEP(1, 2, 2) "CUDA_VISIBLE_DEVICES=0,1", 2, true, DC_SCOPE_NODE},
        {STEP(1, 2, 2), 1, true, DC_SCOPE_NODE},
        {OMPI(1, 2) "GPU_DEVICE_ORDINAL=1", 1, true, DC_SCOPE_OWN_MASK},
        {OMPI(1, 2) "ONEAPI_DEVICE_SELECTOR=level_zero:1", 1, true, DC_SCOPE_OWN_MASK},
        {OMPI(1, 2) "CUDA_VISIBLE_DEVICES=1", 1, false, DC_SCOPE_NODE},
        {"CUDA_VISIBLE_DEVICES=1", 1, false, DC_SCOPE_NODE},
    };
    EACH_ROW (row, rows)
        cr_expect_eq(dc_scope_of(process_of(row->settings), row->visible, row->masks_differ),
                     row->scope, "%s", row->settings);
    const dc_process *one = process_of("ROCR_VISIBLE_DEVICES=1");
    cr_expect_not(dc_scope_masks_differ(one, process_of("A=1 ROCR_VISIBLE_DEVICES=1")));
    cr_expect(dc_scope_masks_differ(one, process_of("ROCR_VISIBLE_DEVICES=2")));
    cr_expect(dc_scope_masks_differ(one, process_of("ROCR_VISIBLE_DEVICES=0")));
}

Test(slurm, a_gpu_is_outside_the_allocation_only_if_all_of_that_is_known)
{
    static const struct {
        const char *first, *second, *source;
        uint32_t count;
        const char *excluded; /* of GPUs 0 to 3 */
    } rows[] = {
        {"", "", NULL, 0, ""},
        {"", "SLURM_STEP_GPUS=1", "SLURM_STEP_GPUS=1", 1, "023"},
        {"", "SLURM_LOCALID=1 SLURM_GPUS_PER_TASK=1 SLURM_STEP_GPUS=1", "SLURM_STEP_GPUS=1", 0, ""},
        {"SLURM_GPUS_ON_NODE=0 SLURM_STEP_GPUS=1", "SLURM_GPUS_ON_NODE=257", "SLURM_STEP_GPUS=1", 0,
         ""},
        {"SLURM_GPUS_ON_NODE=256", "SLURM_GPUS_ON_NODE=0", NULL, 256, ""},
        {"SLURM_GPUS_ON_NODE=2 SLURM_JOB_GPUS=0,3", "SLURM_GPUS_ON_NODE=2", "SLURM_JOB_GPUS=0,3", 2,
         "12"},
        {"SLURM_GPUS_ON_NODE=1 SLURM_STEP_GPUS=1 SLURM_JOB_GPUS=0,1", "", "SLURM_STEP_GPUS=1", 1,
         "23"},
        {"SLURM_GPUS_ON_NODE=2 SLURM_STEP_GPUS=1", "", "SLURM_STEP_GPUS=1", 2, ""},
        {"SLURM_GPUS_ON_NODE=2 SLURM_STEP_GPUS=1", "SLURM_GPUS_ON_NODE=2 SLURM_STEP_GPUS=2",
         "SLURM_STEP_GPUS=2", 2, "03"},
        {"SLURM_GPUS_ON_NODE=2 SLURM_STEP_GPUS=255,1", "", "SLURM_STEP_GPUS=255,1", 2, "023"},
        {"SLURM_GPUS_ON_NODE=1 SLURM_STEP_GPUS=256,-1,x", "", "SLURM_STEP_GPUS=256,-1,x", 1, ""},
        {"SLURM_GPUS_ON_NODE=1 SLURM_STEP_GPUS=256,2", "", "SLURM_STEP_GPUS=256,2", 1, "013"},
    };
    EACH_ROW (row, rows) {
        dc_allocation allocation = {0};
        dc_allocation_add(&allocation, process_of(row->first));
        dc_allocation_add(&allocation, process_of(row->second));
        cr_expect_eq(allocation.count, row->count, "%s", row->first);
        cr_expect_str_eq(allocation.source ? allocation.source : "",
                         row->source ? row->source : "");
        for (uint32_t gpu = 0; gpu < 4; gpu++)
            cr_expect_eq(dc_allocation_excludes(&allocation, gpu),
                         strchr(row->excluded, '0' + (int)gpu) != NULL, "%s: %u", row->first, gpu);
        cr_expect_not(dc_allocation_excludes(&allocation, DC_NODE_GPUS_MAX));
    }
}
