/* Launchers' variables, what is worth storing, and the small parsers. */
#include <criterion/criterion.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "props/placement/launch.h"
#include "ref/number.h"

static void expect_ranks(const char *settings, const char *expected)
{
    launch l = {0};
    launch_add_line(&l, settings);
    dc_process process = launch_process(&l, 0);
    dc_ranks got = dc_launcher_ranks(&process);
    char text[256];
    snprintf(text, sizeof text, "%s %d/%d %d/%d%s%s", got.launcher ? got.launcher->name : "none",
             got.local_rank, got.local_size, got.world_rank, got.world_size,
             got.conflict ? " " : "", got.conflict ? got.conflict : "");
    cr_expect_str_eq(text, expected, "%s: %s", settings, text);
    cr_expect_eq(got.source == NULL, got.local_rank == -1);
    for (size_t i = 0; i < l.variable_count; i++)
        cr_expect(dc_process_judges_variable(l.variables[i]), "%s", l.variables[i]);
}

Test(launchers, each_gives_its_ranks)
{
    expect_ranks("", "none -1/-1 -1/-1");
    expect_ranks("OMPI_COMM_WORLD_LOCAL_RANK=1 OMPI_COMM_WORLD_LOCAL_SIZE=2 OMPI_COMM_WORLD_RANK=3 "
                 "OMPI_COMM_WORLD_SIZE=4",
                 "openmpi 1/2 3/4");
    expect_ranks("MV2_COMM_WORLD_LOCAL_RANK=1 MV2_COMM_WORLD_LOCAL_SIZE=2 MV2_COMM_WORLD_RANK=3 "
                 "MV2_COMM_WORLD_SIZE=4",
                 "mvapich 1/2 3/4");
    expect_ranks("MPI_LOCALRANKID=1 MPI_LOCALNRANKS=2 PMI_RANK=3 PMI_SIZE=4", "mpich 1/2 3/4");
    expect_ranks("PALS_LOCAL_RANKID=1 PALS_LOCAL_SIZE=2 PALS_RANKID=3 PMI_SIZE=4 PMI_LOCAL_RANK=1",
                 "pals 1/2 3/4");
    expect_ranks("PMI_LOCAL_RANK=1 PMI_LOCAL_SIZE=2 PMI_RANK=3 PMI_SIZE=4", "pmi 1/2 3/4");
    expect_ranks("FLUX_TASK_LOCAL_ID=1 FLUX_TASK_RANK=3 FLUX_JOB_SIZE=4 PMI_RANK=3",
                 "flux 1/-1 3/4");
    expect_ranks("JSM_NAMESPACE_LOCAL_RANK=1 JSM_NAMESPACE_LOCAL_SIZE=2 JSM_NAMESPACE_RANK=3 "
                 "JSM_NAMESPACE_SIZE=4",
                 "jsrun 1/2 3/4");
    expect_ranks(
        "SLURM_LOCALID=1 SLURM_STEP_TASKS_PER_NODE=2 SLURM_PROCID=3 SLURM_STEP_NUM_TASKS=4",
        "slurm 1/2 3/4");
}

Test(launchers, the_innermost_wins)
{
    expect_ranks("SLURM_LOCALID=0 SLURM_PROCID=0 PMI_LOCAL_RANK=3 PMI_RANK=7",
                 "pmi 3/-1 7/-1 SLURM_LOCALID=0");
    expect_ranks("OMPI_COMM_WORLD_LOCAL_RANK=-1 MPI_LOCALRANKID=2x PMI_LOCAL_RANK=2147483648 "
                 "SLURM_LOCALID=2147483647",
                 "slurm 2147483647/-1 -1/-1");
    expect_ranks("PMI_RANK=0 PMI_SIZE=4 SLURM_PROCID=1", "mpich -1/-1 0/4");
}

Test(launchers, kokkos_tries_and_learnt_them_in_its_own_orders)
{
    static const char *const tried[] = {"", "openmpi", "mvapich", "mpich", "slurm", "pmi", "pals"};
    static const char *const learnt[] = {"", "openmpi", "mvapich", "slurm", "mpich", "pmi", "pals"};
    for (size_t i = 0; i < DC_LAUNCHER_COUNT; i++) {
        const dc_launcher *l = &dc_launchers[i];
        bool is_read = strcmp(l->name, "flux") && strcmp(l->name, "jsrun");
        cr_assert(l->kokkos_order < DC_COUNT(tried) && l->kokkos_adopted < DC_COUNT(learnt));
        cr_expect_str_eq(tried[l->kokkos_order], is_read ? l->name : "");
        cr_expect_str_eq(learnt[l->kokkos_adopted], is_read ? l->name : "");
    }
}

Test(launchers, slurm_counts_each_nodes_tasks)
{
    static const struct {
        const char *list, *node;
        int size;
    } cases[] = {{"4(x2),3,1(x1)", "0", 4}, {"4(x2),3,1(x1)", "1", 4},  {"4(x2),3,1(x1)", "2", 3},
                 {"4(x2),3,1(x1)", "3", 1}, {"4(x2),3,1(x1)", "4", -1}, {"4,3", "1", 3},
                 {"4(x2)", "1", 4},         {"4(x2)", "x", -1},         {"4(x0),3", "0", -1},
                 {"0,3", "0", -1},          {"4(y2)", "1", -1}};
    for (size_t i = 0; i < DC_COUNT(cases); i++) {
        char settings[128], expected[64];
        sprintf(settings, "SLURM_LOCALID=0 SLURM_STEP_TASKS_PER_NODE=%s SLURM_NODEID=%s",
                cases[i].list, cases[i].node);
        sprintf(expected, "slurm 0/%d -1/-1", cases[i].size);
        expect_ranks(settings, expected);
    }
}

Test(process, only_what_bears_on_placement_is_judged)
{
    static const char *const variables[] = {
        "KOKKOS_DEVICE_ID=",          "KOKKOS_SKIP_DEVICE=1",
        "GPU_NOCONSTRAIN=1",          "CTEST_RESOURCE_GROUP_3_GPUS=",
        "CUDA_VISIBLE_DEVICES=",      "GPU_DEVICE_ORDINAL=0",
        "CUDA_MPS_PIPE_DIRECTORY=/p", "SLURM_GPUS_PER_TASK=1",
        "SLURM_TRES_BIND=x"};
    static const char *const others[] = {"PATH=/bin",
                                         "=1",
                                         "",
                                         "KOKKOS_DEVICE_ID",
                                         "KOKKOS_DEVICE_IDS=1",
                                         "SLURM_JWT=secret",
                                         "CTEST_RESOURCE_GROUPS=1",
                                         "--password=x",
                                         "--kokkos-num-threads=2",
                                         "-device"};
    for (size_t i = 0; i < DC_COUNT(variables); i++)
        cr_expect(dc_process_judges_variable(variables[i]), "%s", variables[i]);
    for (size_t i = 0; i < DC_COUNT(others); i++)
        cr_expect(!dc_process_judges_variable(others[i]) && !dc_process_judges_flag(others[i]),
                  "%s", others[i]);
    cr_expect_str_eq(dc_process_value("A=b=c"), "b=c");
    cr_expect(!dc_process_value("A") && !dc_process_value(NULL));
}

Test(process, numbers_are_read_as_strtol_reads_them)
{
    static const char *const texts[] = {"",
                                        "-",
                                        "+ 1",
                                        " \t\n\v\f\r+7 \tx",
                                        "-0",
                                        "2147483647",
                                        "2147483648",
                                        "-2147483648",
                                        "-2147483649",
                                        "9223372036854775807",
                                        "9223372036854775808",
                                        "-9223372036854775808",
                                        "-9223372036854775809",
                                        "9223372036854775810",
                                        "18446744073709551617",
                                        "184467440737095516150",
                                        "000000000000000000000000019"};
    for (size_t i = 0; i < DC_COUNT(texts); i++) {
        char *end;
        errno = 0;
        long long value = strtoll(texts[i], &end, 10);
        bool found = end != texts[i], fits = found && errno == 0;
        dc_number got = dc_number_read(texts[i]);
        cr_expect(got.found == found && got.fits_long == fits &&
                      got.fits_int == (fits && value == (int)value),
                  "%s", texts[i]);
        cr_expect(got.value == (int)value || (found && !fits), "%s", texts[i]);
        cr_expect(!found || got.end == end + strspn(end, " \t"), "%s", texts[i]);
    }
}

Test(policies, gpu_noconstrain_is_an_integer)
{
    static const char *const yes[] = {"1", "-1", " 2 ", "99999999999999999999"}, *const no[] = {
                                                                                     NULL, "0",
                                                                                     "-0"};
    static const char *const bad[] = {"", "yes", "true", "1x", "1.0"};
    for (size_t i = 0; i < DC_COUNT(yes); i++) {
        bool may = false;
        cr_expect(dc_policy_may_share(yes[i], &may) == DC_OK && may, "%s", yes[i]);
    }
    for (size_t i = 0; i < DC_COUNT(no); i++) {
        bool may = true;
        cr_expect(dc_policy_may_share(no[i], &may) == DC_OK && !may);
    }
    for (size_t i = 0; i < DC_COUNT(bad); i++) {
        bool may = true;
        cr_expect(dc_policy_may_share(bad[i], &may) == DC_ERR_SYNTAX && may, "%s", bad[i]);
    }
}

Test(policies, no_load_outweighs_a_distance)
{
    const dc_candidate devices[] = {{1, 0}, {0, UINT32_MAX - 1}, {1u << 31, 0}};
    uint32_t ordinal;
    cr_expect(dc_policy_nearest(0, devices, 3, UINT32_MAX, &ordinal) == DC_OK && ordinal == 1);
}
