/* An MPI program under the guard. Each rank writes rank.N.json, with what the guard told it and
 * what the GPU's runtime says. Options: --early --twice --need-gpu --no-init. */
#include <stdio.h>
#include <string.h>

#include "src/guard/guard.h"
#include "src/sim/gpu.h"

static bool has(char **argv, const char *option)
{
    while (*++argv)
        if (!strcmp(*argv, option))
            return true;
    return false;
}

static int current_device(void)
{
    int count = 0, ordinal = -1;
    if (GPU(GetDeviceCount)(&count) || count == 0 || GPU(GetDevice)(&ordinal))
        return -1;
    return ordinal;
}

static bool save(int rank, dc_guard_status status, const dc_guard *guard, int at_init)
{
    char path[32], pci[32] = "";
    int current = current_device();
    if (current >= 0 && GPU(DeviceGetPCIBusId)(pci, sizeof pci, current))
        return false;
    snprintf(path, sizeof path, "rank.%d.json", rank);
    FILE *file = fopen(path, "w");
    if (!file)
        return false;
    fprintf(file,
            "{\"status\": %d, \"message\": \"%s\", \"local_rank\": %d, \"ordinal\": %d, "
            "\"sharers\": %d, \"uuid\": \"%s\", \"at_init\": %d, \"current\": %d, \"bus\": %d}\n",
            status, dc_guard_message(), guard->local_rank, guard->ordinal, guard->sharers,
            guard->uuid, at_init, current, pci[0] ? pci[6] - '0' : 0);
    return fclose(file) == 0;
}

int main(int argc, char **argv)
{
    unsigned flags = DC_GUARD_VERBOSE | (has(argv, "--need-gpu") ? DC_GUARD_NEED_GPU : 0);
    dc_guard guard = {0};
    if (has(argv, "--no-init"))
        return (int)dc_guard_acquire_mpi(MPI_COMM_WORLD, flags, &guard);

    if (has(argv, "--early"))
        dc_guard_preselect();
    int at_init = current_device(), rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    dc_guard_status status = dc_guard_acquire_mpi(MPI_COMM_WORLD, flags, &guard);
    if (has(argv, "--twice") && status == DC_GUARD_OK) {
        if (rank != 1)
            dc_guard_release();
        status = dc_guard_acquire_mpi(MPI_COMM_WORLD, flags, &guard);
    }
    bool saved = save(rank, status, &guard, at_init);
    MPI_Finalize();
    return !saved;
}
