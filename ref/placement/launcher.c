#include "ref/launcher.h"

#include <string.h>

#include "ref/number.h"
#include "ref/setting.h"

const dc_launcher dc_launchers[DC_LAUNCHER_COUNT] = {
    {"openmpi", 1, 1, "OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE",
     "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
    {"mvapich", 2, 2, "MV2_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_SIZE",
     "MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE"},
    {"mpich", 3, 4, "MPI_LOCALRANKID", "MPI_LOCALNRANKS", "PMI_RANK", "PMI_SIZE"},
    {"pals", 6, 6, "PALS_LOCAL_RANKID", "PALS_LOCAL_SIZE", "PALS_RANKID", "PMI_SIZE"},
    {"pmi", 5, 5, "PMI_LOCAL_RANK", "PMI_LOCAL_SIZE", "PMI_RANK", "PMI_SIZE"},
    {"flux", 0, 0, "FLUX_TASK_LOCAL_ID", "", "FLUX_TASK_RANK", "FLUX_JOB_SIZE"},
    {"jsrun", 0, 0, "JSM_NAMESPACE_LOCAL_RANK", "JSM_NAMESPACE_LOCAL_SIZE", "JSM_NAMESPACE_RANK",
     "JSM_NAMESPACE_SIZE"},
    /* The step's counts, not the job's, which a batch shell has too. */
    {"slurm", 4, 3, "SLURM_LOCALID", "SLURM_STEP_TASKS_PER_NODE", "SLURM_PROCID",
     "SLURM_STEP_NUM_TASKS"},
};

static int32_t number_in(const dc_process *process, const char *name)
{
    const char *text = dc_process_value(dc_process_find(process, name));
    int64_t number;
    if (!text || dc_setting_integer(text, 0, INT32_MAX, &number) != DC_OK)
        return DC_NONE;
    return (int32_t)number;
}

/* Slurm lists every node's count: "4(x2),3" is 4, 4, 3. The others give one number. */
static int32_t local_size(const dc_process *process, const char *name)
{
    const char *text = dc_process_value(dc_process_find(process, name));
    if (!text || !strpbrk(text, "(,"))
        return number_in(process, name);
    for (int32_t node = number_in(process, "SLURM_NODEID"); node >= 0;) {
        dc_number size = dc_number_read(text);
        bool repeated = !strncmp(size.end, "(x", 2);
        dc_number nodes = dc_number_read(repeated ? size.end + 2 : "1");
        if (size.value < 1 || nodes.value < 1)
            break;
        if (node < nodes.value)
            return size.value;
        node -= nodes.value;
        text = repeated ? nodes.end : size.end;
        text += strspn(text, "),");
    }
    return DC_NONE;
}

dc_ranks dc_launcher_ranks(const dc_process *process)
{
    dc_ranks ranks = {NULL, DC_NONE, DC_NONE, DC_NONE, DC_NONE, NULL, NULL};
    for (size_t i = 0; i < DC_LAUNCHER_COUNT; i++) {
        const dc_launcher *l = &dc_launchers[i];
        int32_t local_rank = number_in(process, dc_launchers[i].local_rank);
        if (local_rank == DC_NONE) {
            if (!ranks.launcher && number_in(process, l->world_rank) != DC_NONE)
                ranks.launcher = l;
        } else if (!ranks.source) {
            ranks.launcher = l;
            ranks.local_rank = local_rank;
            ranks.source = dc_process_find(process, l->local_rank);
        } else if (local_rank != ranks.local_rank) {
            ranks.conflict = dc_process_find(process, l->local_rank);
        }
    }
    if (ranks.launcher) {
        ranks.local_size = local_size(process, ranks.launcher->local_size);
        ranks.world_rank = number_in(process, ranks.launcher->world_rank);
        ranks.world_size = number_in(process, ranks.launcher->world_size);
    }
    return ranks;
}
