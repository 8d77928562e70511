/* Follows get_gpu(), get_visible_devices() and get_ctest_gpu() in Kokkos_Core.cpp, and
 * mpi_local_rank_on_node() in Kokkos_CPUDiscovery.cpp, of 4.6.01, for plain numbers. */
#include "gpu_tests/sim/app_device.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_DEVICES 256

/* The last flag wins, and any flag wins over the variable. */
static const char *setting(char **arguments, const char *flag, const char *variable)
{
    const char *value = getenv(variable);
    for (; *arguments; arguments++)
        if (!strncmp(*arguments, flag, strlen(flag)))
            value = *arguments + strlen(flag);
    return value;
}

static int number_in(const char *text)
{
    char *end;
    long number = strtol(text, &end, 10);
    if (end == text)
        errx(1, "Kokkos cannot read '%s' as a number", text);
    return (int)number;
}

static int local_rank(unsigned version)
{
    static const struct {
        const char *name;
        unsigned since;
    } variables[] = {{"OMPI_COMM_WORLD_LOCAL_RANK", 0}, {"MV2_COMM_WORLD_LOCAL_RANK", 0},
                     {"MPI_LOCALRANKID", 30701},        {"SLURM_LOCALID", 0},
                     {"PMI_LOCAL_RANK", 30701},         {"PALS_LOCAL_RANKID", 50100}};
    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++) {
        const char *value = getenv(variables[i].name);
        if (value && version >= variables[i].since)
            return number_in(value);
    }
    return -1;
}

static int list_devices(unsigned version, int count, int devices[MOST_DEVICES])
{
    const char *text = version >= 30700 ? getenv("KOKKOS_VISIBLE_DEVICES") : NULL;
    int listed = 0;
    for (; !text && listed < count && listed < MOST_DEVICES; listed++)
        devices[listed] = listed;
    for (char *end; text && listed < MOST_DEVICES; text = end + (*end == ',')) {
        long device = strtol(text, &end, 10);
        if (end == text)
            break;
        devices[listed++] = (int)device;
    }
    return listed;
}

static int device_of_ctest(int rank)
{
    char name[64];
    snprintf(name, sizeof name, "CTEST_RESOURCE_GROUP_%d_GPUS", rank);
    const char *resource = getenv(name);
    if (!resource || strncmp(resource, "id:", 3))
        return -1;
    return number_in(resource + 3);
}

static int choose(unsigned version, char **arguments, int count)
{
    int devices[MOST_DEVICES], listed = list_devices(version, count, devices);
    const char *id = setting(arguments, "--kokkos-device-id=", "KOKKOS_DEVICE_ID");
    const char *mapping =
        setting(arguments, "--kokkos-map-device-id-by=", "KOKKOS_MAP_DEVICE_ID_BY");
    if (listed == 0)
        return -1;
    if (id)
        return number_in(id) >= 0 && number_in(id) < listed ? devices[number_in(id)] : -1;
    if (mapping && strcmp(mapping, "mpi_rank"))
        errx(2, "the mapping '%s' is not modelled; give --device", mapping);
    int rank = local_rank(version);
    if (rank < 0)
        return devices[0];
    if (getenv("CTEST_KOKKOS_DEVICE_TYPE") && getenv("CTEST_RESOURCE_GROUP_COUNT"))
        return device_of_ctest(rank);
    return version < 30400 ? 0 : devices[rank % listed]; /* which took no rank unless asked to */
}

int app_choose_device(unsigned version, char **arguments, int count)
{
    int ordinal = choose(version, arguments, count);
    if (ordinal < 0 || ordinal >= count)
        errx(1, "these settings leave Kokkos no device");
    return ordinal;
}
