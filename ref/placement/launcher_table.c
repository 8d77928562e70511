/* The table of launchers. Rows keep their places, and a new one goes last. */
#include "ref/launcher.h"

#define BY(row) (1u << (row))

const dc_launcher dc_launchers[DC_LAUNCHER_LIMIT] = {
    /* Open MPI 4.1, mpirun(1), "Exported Environment Variables". Spectrum MPI's jsrun sets them. */
    [DC_LAUNCHER_OPENMPI] =
        {"openmpi", 1, 1, "OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE",
         "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", DC_TRAIT_ALWAYS, .depth = 10,
         .imitated_by = BY(DC_LAUNCHER_JSRUN), .launch_name = {"PMIX_NAMESPACE"},
         .remedies = {[DC_REMEDY_OWN_GPU] =
                          "Give each rank its own GPU: `mpirun ... devcheck bind -- ./app`.",
                      [DC_REMEDY_MORE_RANKS] =
                          "Start a rank for each GPU with `mpirun --map-by ppr:GPUS:node`.",
                      [DC_REMEDY_OWN_CPUS] = "Give each rank its own cores with `mpirun --map-by "
                                             "slot:PE=THREADS --bind-to core`."}},
    /* MVAPICH2 2.3 user guide, "MVAPICH2 Parameters". */
    [DC_LAUNCHER_MVAPICH] =
        {"mvapich", 2, 2, "MV2_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_SIZE",
         "MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE", DC_TRAIT_ALWAYS, .depth = 9,
         .remedies = {[DC_REMEDY_OWN_CPUS] =
                          "Give each rank its own cores with MV2_CPU_BINDING_POLICY=hybrid and "
                          "MV2_THREADS_PER_PROCESS=THREADS."}},
    /* MPICH 4.0, src/pm/hydra/proxy/pmip_cb.c, launch_procs(). */
    [DC_LAUNCHER_MPICH] =
        {"mpich", 3, 4, "MPI_LOCALRANKID", "MPI_LOCALNRANKS", "PMI_RANK", "PMI_SIZE",
         DC_TRAIT_READS_HYDRA_AND_PMI, .depth = 7,
         .remedies = {[DC_REMEDY_OWN_GPU] =
                          "Give each rank its own GPU: `mpiexec ... devcheck bind -- ./app`.",
                      [DC_REMEDY_MORE_RANKS] =
                          "Start a rank for each GPU with `mpiexec -ppn GPUS`.",
                      [DC_REMEDY_OWN_CPUS] =
                          "Give each rank its own cores with `mpiexec -bind-to core:THREADS`."}},
    /* HPE Cray PALS, mpiexec(1). Slurm 24.11 sets these too, but no local size, in
     * src/plugins/mpi/cray_shasta/mpi_cray_shasta.c, mpi_p_slurmstepd_task(); flux-coral2's PALS
     * plugin sets PALS_RANKID. */
    [DC_LAUNCHER_PALS] =
        {"pals", 6, 6, "PALS_LOCAL_RANKID", "PALS_LOCAL_SIZE", "PALS_RANKID", "PMI_SIZE",
         DC_TRAIT_READS_PALS, .depth = 5,
         .imitated_by = BY(DC_LAUNCHER_SLURM) | BY(DC_LAUNCHER_FLUX), .launch_name = {"PALS_APID"},
         .scheduler_job = "PBS_JOBID",
         .remedies =
             {[DC_REMEDY_OWN_GPU] =
                  "Give each rank its own GPU: `mpiexec ... devcheck bind -- ./app`.",
              [DC_REMEDY_MORE_RANKS] = "Start a rank for each GPU with `mpiexec --ppn GPUS`.",
              [DC_REMEDY_OWN_CPUS] =
                  "Give each rank its own cores with `mpiexec --depth THREADS --cpu-bind depth`."}},
    /* Cray's PMI, which PALS and the same plugins set up. */
    [DC_LAUNCHER_PMI] = {"pmi", 5, 5, "PMI_LOCAL_RANK", "PMI_LOCAL_SIZE", "PMI_RANK", "PMI_SIZE",
                         DC_TRAIT_READS_HYDRA_AND_PMI, .depth = 4,
                         .imitated_by =
                             BY(DC_LAUNCHER_SLURM) | BY(DC_LAUNCHER_FLUX) | BY(DC_LAUNCHER_PALS)},
    /* flux-core, src/shell/task.c, shell_task_create(), and src/shell/gpubind.c. */
    [DC_LAUNCHER_FLUX] =
        {"flux", 0, 0, "FLUX_TASK_LOCAL_ID", "", "FLUX_TASK_RANK", "FLUX_JOB_SIZE", DC_TRAIT_NEVER,
         .depth = 3, .masks_each_rank = true, .launch_name = {"FLUX_JOB_ID"},
         .scheduler_job = "FLUX_JOB_ID",
         .remedies = {[DC_REMEDY_OWN_GPU] =
                          "Give each task its own GPU with `flux run --gpus-per-task=1 -o "
                          "gpu-affinity=per-task`, or `devcheck bind`.",
                      [DC_REMEDY_MORE_RANKS] =
                          "Start a task for each GPU with `flux run --tasks-per-node=GPUS`.",
                      [DC_REMEDY_OWN_CPUS] =
                          "Give each task its own cores with `flux run --cores-per-task=THREADS -o "
                          "cpu-affinity=per-task`."}},
    /* IBM Job Step Manager, jsrun(1). */
    [DC_LAUNCHER_JSRUN] =
        {"jsrun", 0, 0, "JSM_NAMESPACE_LOCAL_RANK", "JSM_NAMESPACE_LOCAL_SIZE",
         "JSM_NAMESPACE_RANK", "JSM_NAMESPACE_SIZE", DC_TRAIT_NEVER, .depth = 2,
         .masks_each_rank = true, .launch_name = {"PMIX_NAMESPACE"}, .scheduler_job = "LSB_JOBID",
         .remedies =
             {[DC_REMEDY_OWN_GPU] = "Give each rank its own GPU with `jsrun -a 1 -g 1`.",
              [DC_REMEDY_MORE_RANKS] = "Start a rank for each GPU with `jsrun -r GPUS -a 1 -g 1`.",
              [DC_REMEDY_OWN_CPUS] =
                  "Give each rank its own cores with `jsrun -c THREADS -b packed:THREADS`."}},
    /* Slurm 24.11, src/common/env.c, setup_env() and env_array_for_step(). The counts are the
     * step's, not the job's, which a batch shell has too. */
    [DC_LAUNCHER_SLURM] =
        {"slurm", 4, 3, "SLURM_LOCALID", "SLURM_STEP_TASKS_PER_NODE", "SLURM_PROCID",
         "SLURM_STEP_NUM_TASKS", DC_TRAIT_ALWAYS, .depth = 1, .masks_each_rank = true,
         .launch_name = {"SLURM_JOB_ID", "SLURM_STEP_ID"}, .scheduler_job = "SLURM_JOB_ID",
         .remedies = {[DC_REMEDY_OWN_GPU] =
                          "Give each task its own GPU with `srun --gpus-per-task=1`, or `srun "
                          "--gpu-bind=none devcheck bind -- ./app`.",
                      [DC_REMEDY_MORE_RANKS] = "Start a task for each GPU with `srun "
                                               "--ntasks-per-node=GPUS`, or ask for fewer GPUs.",
                      [DC_REMEDY_OWN_CPUS] = "Give each task its own cores with `srun "
                                             "--cpus-per-task=THREADS --cpu-bind=cores`.",
                      [DC_REMEDY_NEAR_GPU] = "Use `srun --gpus-per-task=1 --gpu-bind=closest`, or "
                                             "`devcheck bind --policy nearest`."}},
    /* PyTorch 2, torch/distributed/elastic/agent/server/local_elastic_agent.py, _start_workers().
     * Its run id is "none" unless the user gives one, so it names no launch. */
    [DC_LAUNCHER_TORCHRUN] =
        {"torchrun", 0, 0, "LOCAL_RANK", "LOCAL_WORLD_SIZE", "RANK", "WORLD_SIZE", DC_TRAIT_NEVER,
         .depth = 12, .marker = "TORCHELASTIC_RUN_ID", .is_without_mpi = true,
         .remedies =
             {[DC_REMEDY_OWN_GPU] =
                  "Call `torch.cuda.set_device(int(os.environ[\"LOCAL_RANK\"]))` before any GPU "
                  "work, or use `torchrun --no-python devcheck bind -- python app.py`.",
              [DC_REMEDY_MORE_RANKS] =
                  "Start a rank for each GPU with `torchrun --nproc-per-node=gpu`.",
              [DC_REMEDY_OWN_CPUS] = "Lower OMP_NUM_THREADS, or give torchrun more cores."}},
    /* Intel MPI's own Hydra, as `mpiexec env` shows it. */
    [DC_LAUNCHER_INTEL_MPI] =
        {"intelmpi", 3, 4, "MPI_LOCALRANKID", "MPI_LOCALNRANKS", "PMI_RANK", "PMI_SIZE",
         DC_TRAIT_READS_HYDRA_AND_PMI, .depth = 8, .marker = "I_MPI_HYDRA_UUID",
         .launch_name = {"I_MPI_HYDRA_UUID"},
         .remedies = {[DC_REMEDY_OWN_GPU] =
                          "Give each rank its own GPU: `mpiexec ... devcheck bind -- ./app`.",
                      [DC_REMEDY_MORE_RANKS] =
                          "Start a rank for each GPU with `mpiexec -ppn GPUS`.",
                      [DC_REMEDY_OWN_CPUS] =
                          "Give each rank its own cores with I_MPI_PIN_DOMAIN=omp."}},
    /* HPE MPT, as LAMMPS's src/KOKKOS/kokkos.cpp and RADICAL-Pilot's mpirun.py read it. */
    [DC_LAUNCHER_MPT] =
        {"mpt", 0, 0, "MPT_LRANK", "", "MPT_MPI_RANK", "", DC_TRAIT_NEVER, .depth = 6,
         .remedies =
             {[DC_REMEDY_OWN_GPU] = "Give each rank its own GPU: `MPI_SHEPHERD=true mpiexec ... "
                                    "devcheck bind -- ./app`.",
              [DC_REMEDY_OWN_CPUS] =
                  "Give each rank its own cores with `mpiexec ... omplace -nt THREADS ./app`."}},
    /* PyTorch's variables without torchrun: from DeepSpeed's launcher or Lightning, or from a
     * wrapper that copies any launcher's numbers. */
    [DC_LAUNCHER_PYTORCH] = {"pytorch", 0, 0, "LOCAL_RANK", "LOCAL_WORLD_SIZE", "RANK",
                             "WORLD_SIZE", DC_TRAIT_NEVER, .depth = 11, .marker = "LOCAL_RANK",
                             .imitated_by = UINT32_MAX, .is_without_mpi = true},
};

const char *dc_launcher_remedy(const dc_launcher *launcher, dc_remedy remedy)
{
    static const char *const general[DC_REMEDY_LIMIT] = {
        [DC_REMEDY_OWN_GPU] = "Give each rank its own GPU, for example with `devcheck bind`.",
        [DC_REMEDY_MORE_RANKS] = "Start a rank for each GPU, or ask for fewer GPUs.",
        [DC_REMEDY_OWN_CPUS] = "Bind each rank to as many cores of its own as it has threads.",
        [DC_REMEDY_NEAR_GPU] = "Start each rank through `devcheck bind --policy nearest`."};
    return launcher && launcher->remedies[remedy] ? launcher->remedies[remedy] : general[remedy];
}
