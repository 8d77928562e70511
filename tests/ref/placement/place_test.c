/* A rank's settings followed to a GPU: what changes the masks' meaning, and what stops Kokkos. */
#include <criterion/criterion.h>
#include <string.h>

#include "ref/placement/cpus.h"
#include "ref/placement/filters.h"
#include "ref/placement/other_settings.h"
#include "ref/placement/place.h"
#include "tests/ref/placement/settings.h"

#define SELECTOR "ONEAPI_DEVICE_SELECTOR"
#define LEVEL_ZERO DC_VENDOR_LEVEL_ZERO

static void expect(const dc_placement *got, const char *settings, int32_t value, int32_t expected,
                   const char *reasons)
{
    cr_expect(value == expected && !strcmp(spell_reasons(&got->reasons), reasons), "%s: %d, %s",
              settings, value, spell_reasons(&got->reasons));
}

Test(predicted, other_variables_change_what_a_mask_means)
{
    static const struct {
        dc_vendor vendor;
        int32_t gpu;
        const char *settings, *reasons;
    } rows[] = {
        {LEVEL_ZERO, 0, SELECTOR "=level_zero:0", "mask:" SELECTOR ":1 no-rank"},
        {LEVEL_ZERO, 3, SELECTOR "=LEVEL_ZERO:3,1,255 SLURM_LOCALID=1",
         "mask:" SELECTOR ":2 rank:SLURM_LOCALID:1"},
        {LEVEL_ZERO, 3, SELECTOR "=opencl:0;level_zero:1,cpu,fpga; ZE_AFFINITY_MASK=2,3",
         "mask:ZE_AFFINITY_MASK:2 mask:" SELECTOR ":1 no-rank"},
        {LEVEL_ZERO, 0, SELECTOR "=opencl:gpu;level_zero:gpu", "no-rank"},
        {LEVEL_ZERO, 0, SELECTOR "=*:*", "no-rank"},
        {LEVEL_ZERO, 0, SELECTOR "=level_zero:1,gpu", "no-rank"},
        {LEVEL_ZERO, -1, SELECTOR "=level_zero:4", "no-gpu:" SELECTOR},
        {LEVEL_ZERO, -1, SELECTOR "=level_zero:1,256", "unverified:" SELECTOR},
        {LEVEL_ZERO, -1, SELECTOR "=level_zero:0.1", "unverified:" SELECTOR},
        {LEVEL_ZERO, -1, SELECTOR "=level_zero:", "unverified:" SELECTOR},
        {LEVEL_ZERO, -1, SELECTOR "=level_zero:*;!level_zero:1", "unverified:" SELECTOR},
        {LEVEL_ZERO, -1, SELECTOR "=opencl:gpu", "unverified:" SELECTOR},
        {LEVEL_ZERO, -1, "ZE_FLAT_DEVICE_HIERARCHY=FLAT ZE_AFFINITY_MASK=0.1",
         "flat-tiles:ZE_AFFINITY_MASK mask:ZE_AFFINITY_MASK:1"},
        {LEVEL_ZERO, -1, "ZE_FLAT_DEVICE_HIERARCHY=COMBINED ZE_AFFINITY_MASK=0.1",
         "flat-tiles:ZE_AFFINITY_MASK mask:ZE_AFFINITY_MASK:1"},
        {LEVEL_ZERO, 1, "ZE_FLAT_DEVICE_HIERARCHY=FLAT ZE_AFFINITY_MASK=1",
         "mask:ZE_AFFINITY_MASK:1 no-rank"},
        {LEVEL_ZERO, 1, "ZE_FLAT_DEVICE_HIERARCHY=COMPOSITE ZE_AFFINITY_MASK=1.1",
         "mask:ZE_AFFINITY_MASK:1 no-rank"},
        {DC_VENDOR_CUDA, -1, "NVIDIA_VISIBLE_DEVICES=1,2,3", "container:NVIDIA_VISIBLE_DEVICES"},
        {DC_VENDOR_CUDA, -1, "NVIDIA_VISIBLE_DEVICES=none", "container:NVIDIA_VISIBLE_DEVICES"},
        {DC_VENDOR_HIP, -1, "AMD_VISIBLE_DEVICES=1", "container:AMD_VISIBLE_DEVICES"},
        {DC_VENDOR_CUDA, 0, "NVIDIA_VISIBLE_DEVICES=4,5,6,7 AMD_VISIBLE_DEVICES=1", "no-rank"},
        {DC_VENDOR_CUDA, 0, "NVIDIA_VISIBLE_DEVICES=nvidia.com/gpu=all", "no-rank"},
        {DC_VENDOR_CUDA, 0, "NVIDIA_VISIBLE_DEVICES=void", "no-rank"},
        {DC_VENDOR_CUDA, 0, "NVIDIA_VISIBLE_DEVICES=", "no-rank"},
        {DC_VENDOR_CUDA, 0, "NVIDIA_VISIBLE_DEVICES=/var/run/nvidia-container-devices", "no-rank"},
        {DC_VENDOR_CUDA, 0, "CUDA_VISIBLE_DEVICE=1", "near-miss:CUDA_VISIBLE_DEVICE no-rank"},
        {DC_VENDOR_CUDA, 1, "CUDA_VISIBLE_DEVICES1=0 CUDA_VISIBLE_DEVICES=1",
         "mask:CUDA_VISIBLE_DEVICES:1 no-rank"},
    };
    EACH_ROW (row, rows) {
        dc_placement got = dc_place_predicted(release_named("4.6"), process_of(row->settings),
                                              &(dc_node_gpus){row->vendor, 4, NULL});
        expect(&got, row->settings, got.on.gpu, row->gpu, row->reasons);
        cr_expect(!got.own_gpus && !got.by_policy &&
                  (got.on.name.length == 0 || got.on.tile != DC_NONE));
    }
}

Test(predicted, unlike_gpus_need_the_bus_order_or_a_uuid)
{
    static const struct {
        const char *settings, *reasons;
        int32_t ordinal;
    } rows[] = {{"", "no-rank device-order", -1},
                {"CUDA_DEVICE_ORDER=FASTEST_FIRST", "no-rank device-order", -1},
                {"CUDA_DEVICE_ORDER=PCI_BUS_ID", "no-rank", 0},
                {"CUDA_VISIBLE_DEVICES=GPU-b", "mask:CUDA_VISIBLE_DEVICES:1 no-rank", 0},
                {"CUDA_MPS_PIPE_DIRECTORY=/p", "mps:CUDA_MPS_PIPE_DIRECTORY", -1}};
    static const char *const uuids[] = {"GPU-a", "GPU-b"};
    EACH_ROW (row, rows) {
        const dc_process *process = process_of(row->settings);
        dc_placement got = dc_place_predicted(release_named("4.6"), process,
                                              &(dc_node_gpus){DC_VENDOR_CUDA, 2, uuids});
        dc_place_doubt_order(&got, process);
        expect(&got, row->settings, got.ordinal, row->ordinal, row->reasons);
    }
}

Test(observed, the_runtimes_count_overrules_the_masks)
{
    static const struct {
        const char *settings;
        int32_t devices, ordinal;
        const char *reasons;
    } rows[] = {
        {"SLURM_LOCALID=3 CUDA_VISIBLE_DEVICES=4,5", 2, 1, "rank:SLURM_LOCALID:3"},
        {"CUDA_VISIBLE_DEVICES=0,1,2", 2, 0, "cut-short:CUDA_VISIBLE_DEVICES:2 no-rank"},
        {"ROCR_VISIBLE_DEVICES=1 CUDA_VISIBLE_DEVICES=9", 0, -1, "no-gpu:CUDA_VISIBLE_DEVICES"},
        {"CUDA_VISIBLE_DEVICES=0,0", 1, 0, "no-rank"},
        {"CUDA_VISIBLE_DEVICES=0,0", 0, -1, "named-twice:CUDA_VISIBLE_DEVICES:1"},
        {"CUDA_VISIBLE_DEVICES=MIG-a,MIG-b CUDA_MPS_PIPE_DIRECTORY=/p", 1, 0, "no-rank"},
        {"CUDA_VISIBLE_DEVICES=0-3", DC_NONE, -1, "read-as:CUDA_VISIBLE_DEVICES no-rank"},
        {"ROCR_VISIBLE_DEVICES=1", 1, 0, "no-rank"},
        {"KOKKOS_MAP_DEVICE_ID_BY=random", 2, -1, "chance:KOKKOS_MAP_DEVICE_ID_BY"},
    };
    EACH_ROW (row, rows) {
        dc_placement got = dc_place_observed(release_named("4.6"), process_of(row->settings),
                                             DC_VENDOR_CUDA, row->devices);
        expect(&got, row->settings, got.ordinal, row->ordinal, row->reasons);
    }
    const char *stacked = "ROCR_VISIBLE_DEVICES=0,1,2 HIP_VISIBLE_DEVICES=1 KOKKOS_DEVICE_ID=x";
    dc_placement got = dc_place_without_kokkos(process_of(stacked), DC_VENDOR_HIP, 1);
    expect(&got, stacked, got.ordinal, DC_NONE, "");
    got = dc_place_without_kokkos(process_of("HIP_VISIBLE_DEVICES=1,x"), DC_VENDOR_HIP, 1);
    expect(&got, "1,x", got.ordinal, DC_NONE, "cut-short:HIP_VISIBLE_DEVICES:1");
}

Test(observed, a_rank_variable_is_at_fault_only_if_the_wrong_one_chose)
{
    static const struct {
        const char *settings;
        int32_t devices;
        bool misses, is_stale;
    } rows[] = {
        {"SLURM_LOCALID=0 OMPI_COMM_WORLD_LOCAL_RANK=1", 2, false, false},
        {"SLURM_LOCALID=0 PMI_LOCAL_RANK=1", 2, false, true},
        {"SLURM_LOCALID=0 PMI_LOCAL_RANK=1 CUDA_VISIBLE_DEVICE=1", 2, false, true},
        {"SLURM_LOCALID=0 PMI_LOCAL_RANK=1", 1, false, false},
        {"SLURM_LOCALID=0 FLUX_TASK_LOCAL_ID=1", 2, true, true},
        {"SLURM_LOCALID=1 FLUX_TASK_LOCAL_ID=1", 2, false, false},
        {"FLUX_TASK_LOCAL_ID=1", 2, true, false},
        {"FLUX_TASK_LOCAL_ID=1", 1, false, false},
        {"FLUX_TASK_LOCAL_ID=1 KOKKOS_DEVICE_ID=1", 2, false, false},
        {"SLURM_LOCALID=1x", 2, false, false},
    };
    EACH_ROW (row, rows) {
        dc_placement got = dc_place_observed(release_named("4.6"), process_of(row->settings),
                                             DC_VENDOR_CUDA, row->devices);
        cr_expect(dc_place_misses_rank(&got) == row->misses &&
                      !dc_place_stale_rank(&got) == !row->is_stale,
                  "%s", row->settings);
    }
}

Test(observed, a_reason_is_found_by_its_kind)
{
    dc_placement placement = {.reasons = {.list = {{.why = DC_WHY_MASK},
                                                   {.why = DC_WHY_CTEST},
                                                   {.why = DC_WHY_CTEST},
                                                   {.why = DC_WHY_NO_RANK}},
                                          .count = 3}};
    cr_expect_eq(dc_place_reason(&placement, DC_WHY_CTEST), &placement.reasons.list[1]);
    cr_expect_null(dc_place_reason(&placement, DC_WHY_NO_RANK));
}

Test(observed, a_program_may_choose_in_its_own_code)
{
    static const struct {
        const char *words[7];
        int32_t count;
    } rows[] = {{{NULL}, -1},
                {{"-k"}, -1},
                {{"-k", "off", "on"}, -1},
                {{"-x", "on"}, -1},
                {{"-k", "on"}, 1},
                {{"-k", "on", "g"}, 1},
                {{"-in", "-k", "on", "g", "4"}, 4},
                {{"-kokkos", "on", "t", "2", "gpus", "3"}, 3},
                {{"-k", "on", "-var", "g", "4"}, 1}};
    EACH_ROW (row, rows) {
        const dc_process process = {(const char *const[]){NULL}, row->words, 0};
        cr_expect_eq(dc_place_own_choice(&process), row->count, "row %td", row - rows);
        dc_placement got = dc_place_observed(release_named("4.6"), &process, DC_VENDOR_CUDA, 4);
        cr_expect_eq(got.reasons.outcome, row->count == DC_NONE ? DC_DECIDED : DC_UNDECIDED);
        cr_expect(got.reasons.count == 1 && got.reasons.list[0].number == 0);
    }
    cr_expect_eq(dc_place_own_choice(&(dc_process){0}), DC_NONE);
    static const char *const kept[] = {"-k", "-kokkos", "on", "--kokkos-num-threads=2",
                                       "--device=1"};
    EACH_ROW (word, kept)
        cr_expect(dc_process_flag_affects_placement(*word), "%s", *word);
    cr_expect_not(dc_process_flag_affects_placement("-key"));
}

Test(settings, kokkos_stops_at_a_bad_thread_count_or_switch)
{
    static const struct {
        const char *release, *setting;
        bool stops;
    } rows[] = {
        {"4.6", "KOKKOS_NUM_THREADS=", true},
        {"4.6", "KOKKOS_NUM_THREADS=1x", false},
        {"4.6", "KOKKOS_NUM_THREADS=4294967296", true},
        {"4.6", "--kokkos-num-threads=0", true},
        {"4.6", "--kokkos-num-threads", true},
        {"4.6", "--kokkos-num-threadsx=1", true},
        {"4.6", "KOKKOS_DISABLE_WARNINGS=on", true},
        {"4.6", "KOKKOS_DISABLE_WARNINGS=Yes", false},
        {"4.6", "KOKKOS_PRINT_CONFIGURATION='1 '", true},
        {"4.6", "KOKKOS_TUNE_INTERNALS=0", false},
        {"4.6", "--kokkos-tune-internals", false},
        {"4.6", "--kokkos-disable-warningsx", true},
        {"4.6", "--kokkos-print-configuration=", true},
        {"4.6", "--threads=0", false},
        {"4.2", "--threads=0", true},
        {"4.2", "--num-threads", true},
        {"4.2", "--kokkos-threads=2", false},
        {"3.6", "KOKKOS_NUM_THREADS=0", false},
        {"3.6", "KOKKOS_NUMA=x", true},
        {"3.6", "KOKKOS_DISABLE_WARNINGS=on", false},
        {"3.6", "--threads=0", false},
        {"3.6", "--threads=1x", true},
        {"3.6", "--kokkos-threads=", true},
        {"3.6", "--threadsx", false},
        {"3.6", "--numa", true},
        {"3.6", "--kokkos-numa=4294967296", true},
    };
    EACH_ROW (row, rows) {
        const dc_process *process = process_of(row->setting);
        dc_reasons got = dc_assign_kokkos(release_named(row->release), process, 1).reasons;
        cr_expect_eq(got.outcome == DC_STOPS, row->stops, "%s in %s", row->setting, row->release);
        cr_expect(!row->stops ||
                  (got.list[0].why == DC_WHY_OTHER_SETTING && got.list[0].number == 0));
        cr_expect(*row->setting == '-' || dc_process_affects_placement(*process->environment));
    }
    cr_expect(dc_other_settings_claim(release_named("4.2"), "--threads=2"));
    cr_expect_not(dc_other_settings_claim(release_named("4.6"), "--threads=2"));
    cr_expect_not(dc_other_settings_claim(release_named("4.6"), "KOKKOS_NUM_THREADS=2"));
    dc_reasons reasons = {0};
    dc_other_settings_check(
        release_named("4.6"),
        &(dc_process){(const char *const[]){"--kokkos-num-threads=0", NULL}, NULL, 0}, &reasons);
    cr_expect_eq(reasons.count, 0, "a variable is no flag");
}

Test(settings, the_thread_count_is_kokkoss_or_else_openmps)
{
    static const struct {
        const char *settings;
        int32_t threads;
    } rows[] = {{"", -1},
                {"OMP_NUM_THREADS=1,2", 1},
                {"OMP_NUM_THREADS=0", -1},
                {"OMP_NUM_THREADS=4294967297", -1},
                {"OMP_NUM_THREADS=4 KOKKOS_NUM_THREADS=3", 3},
                {"KOKKOS_NUM_THREADS=3 --kokkos-num-threads=2 -x", 2},
                {"--kokkos-num-threads=2 --kokkos-num-threads=5", 5}};
    EACH_ROW (row, rows)
        cr_expect_eq(dc_process_threads(process_of(row->settings)), row->threads, "%s",
                     row->settings);
    cr_expect_eq(dc_process_threads(&(dc_process){(const char *const[]){NULL}, NULL, 0}), DC_NONE);
}

Test(settings, a_name_may_miss_by_its_case_or_one_slip)
{
    static const char *const near[] = {
        "ze_affinity_mask=",  "ZE_AFFINITY_MAS=",   "ZE_AFINITY_MASK=",  "E_AFFINITY_MASK=",
        "ZE_AFFINITY_MASKS=", "ZE_AFFINNITY_MASK=", "ZE_AFFINITY_MASC=", "ZE_AFFINITY_MAKS=",
        "EZ_AFFINITY_MASK=1", "ze_affinity_mas="};
    static const char *const far[] = {
        "ZE_AFFINITY_MASK=",  "ZE_AFFINITY_MA=",    "ZE_AFFINITY_MASKED=", "ZE_AFFINITY_MASC",
        "ZE_AFFINITY_MAKK_=", "ZE_AFFINITY_MAKX=",  "ZE_AFFINITY_MAXS=",   "EZ_AFFINITY_MASC=",
        "ZE_AFFINITY_MA=SK=", "KOKKOS_DEVICES=Cuda"};
    EACH_ROW (entry, near) {
        const char *meant = dc_process_near_miss(*entry);
        cr_expect(meant && !strcmp(meant, "ZE_AFFINITY_MASK"), "%s", *entry);
        cr_expect(dc_process_affects_placement(*entry) && !dc_process_selects_gpu(*entry));
    }
    EACH_ROW (entry, far)
        cr_expect_null(dc_process_near_miss(*entry), "%s", *entry);
    cr_expect(dc_process_near_miss("cuda_visible_devices=") &&
              dc_process_near_miss("GPU_NOCONSTRAINT=1"));
    cr_expect_not(dc_process_affects_placement("SLURM_JWT=secret") ||
                  dc_process_selects_gpu("RANK=1"));
}

static dc_cpus cpus_of(const char *text)
{
    dc_cpus cpus;
    cr_assert_eq(dc_cpus_parse(text, &cpus), DC_OK, "%s", text);
    return cpus;
}

Test(cpus, lists_and_masks_are_read_up_to_the_limit)
{
    static const struct {
        const char *text;
        uint32_t count, member;
    } good[] = {{"0", 1, 0},       {" 9 - 9 , 62-65 ", 5, 64},
                {"8191", 1, 8191}, {" 0xA1 ", 3, 5},
                {"0X0f0", 4, 7},   {&"ffff0x000000000001"[4], 1, 0}};
    EACH_ROW (row, good) {
        dc_cpus cpus = cpus_of(row->text);
        cr_expect(dc_cpus_common(&cpus, &cpus) == row->count && dc_cpus_has(&cpus, row->member),
                  "%s", row->text);
    }
    static const char *const bad[] = {"",   "1,",  "3-2", "1-",   "-1",  "+1", "1;2",
                                      "0x", "0x0", "0xg", "0x1g", "1x1", "/",  ":"};
    dc_cpus pair[2] = {cpus_of("1"), cpus_of("0")};
    EACH_ROW (text, bad)
        cr_expect_eq(dc_cpus_parse(*text, pair), DC_ERR_SYNTAX, "%s", *text);
    cr_expect(dc_cpus_has(pair, 1) && !dc_cpus_has(pair, 0) && !dc_cpus_has(pair, DC_CPUS_MAX));
    dc_cpus_add(&pair[0], DC_CPUS_MAX + 1);
    pair[1].words[0] &= ~UINT64_C(1);
    dc_cpus_add(&pair[0], DC_CPUS_MAX);
    cr_expect_eq(pair[1].words[0], 0);
    cr_expect(dc_cpus_parse("8192", pair) == DC_ERR_RANGE &&
              dc_cpus_parse("0-4294967296", pair) == DC_ERR_RANGE);
    char mask[2 + DC_CPUS_MAX / 4 + 2] = "0x1";
    memset(mask + 3, '0', DC_CPUS_MAX / 4);
    cr_expect_eq(dc_cpus_parse(mask, pair), DC_ERR_RANGE);
    mask[2] = '0';
    mask[3] = '8';
    cr_expect(dc_cpus_parse(mask, pair) == DC_OK && dc_cpus_has(pair, DC_CPUS_MAX - 1));
}

Test(cpus, most_of_them_decide_the_distance)
{
    const dc_surroundings gpu = {cpus_of("0-1"), cpus_of("0-7")};
    static const struct {
        const char *cpus;
        dc_distance distance;
    } rows[] = {{"0", DC_BESIDE},
                {"0-2", DC_BESIDE},
                {"1-2", DC_PARTLY_BESIDE},
                {"7-8", DC_SAME_PACKAGE},
                {"8", DC_ELSEWHERE}};
    EACH_ROW (row, rows) {
        dc_cpus cpus = cpus_of(row->cpus);
        cr_expect_eq(dc_cpus_distance(&cpus, &gpu), row->distance, "%s", row->cpus);
    }
}
