/* Not only the device, but the reasons that are given for it. */
#include <criterion/criterion.h>
#include <string.h>

#include "props/placement/launch.h"

typedef struct {
    const char *release, *settings;
    int32_t ordinal;
    const char *reasons;
} example;

#define CTEST "CTEST_KOKKOS_DEVICE_TYPE=gpus CTEST_RESOURCE_GROUP_COUNT=2 "
#define GROUP "CTEST_RESOURCE_GROUP_1=gpus CTEST_RESOURCE_GROUP_1_GPUS=id:3,slots:1 "

static dc_assignment assign(const char *release, const char *settings, int32_t devices,
                            uint32_t pid)
{
    static launch l;
    l = (launch){0};
    launch_add_line(&l, settings);
    dc_process process = launch_process(&l, pid);
    return dc_assign_kokkos(release_named(release), &process, devices);
}

/* On four devices. */
static void expect_all(const example *examples, size_t count)
{
    for (const example *e = examples; e < examples + count; e++) {
        dc_assignment got = assign(e->release, e->settings, 4, 0);
        const char *reasons = spell_reasons(&got.reasons);
        cr_expect(got.ordinal == e->ordinal && !strcmp(reasons, e->reasons), "%s with %s: %d, %s",
                  e->release, e->settings, got.ordinal, reasons);
    }
}

Test(reasons, up_to_3_6)
{
    static const example examples[] = {
        {"3.3", "SLURM_LOCALID=1", 0, "not-by-rank"},
        {"3.3", CTEST GROUP "KOKKOS_NUM_DEVICES=-1 KOKKOS_SKIP_DEVICE=0", 0, "not-by-rank"},
        {"3.3", "SLURM_LOCALID=1 --ndevices=0", -1,
         "list:--ndevices rank:SLURM_LOCALID:1 no-gpu:--ndevices"},
        {"3.0", "SLURM_LOCALID=x --ndevices=2", 0,
         "list:--ndevices:2 read-as:SLURM_LOCALID rank:SLURM_LOCALID"},
        {"3.0", "--kokkos-device-id=1 --device-id=1", 0, "ignored:--kokkos-device-id not-by-rank"},
        {"3.0", "--kokkos-num-devices=1 --num-devices=1", 0,
         "ignored:--kokkos-num-devices not-by-rank"},
        {"3.0", CTEST GROUP "SLURM_LOCALID=1", 0, "not-by-rank"},
        {"3.1.0", CTEST GROUP "SLURM_LOCALID=1", 3,
         "rank:SLURM_LOCALID:1 ctest:CTEST_RESOURCE_GROUP_1_GPUS:3"},
        {"3.2.0", "SLURM_LOCALID=x --kokkos-num-devices=2", -1,
         "list:--kokkos-num-devices:2 unreadable:SLURM_LOCALID"},
        {"3.1.0", "--device-id=2", 2, "id:--device-id:2"},
        {"3.1.0", "--num-devices=2", -1, "unreadable:--num-devices"},
        {"3.6", "--kokkos-device-id=2 --device=x", 2,
         "overridden:--device id:--kokkos-device-id:2"},
        {"3.6", "--device=1 --device=2", 2, "id:--device:2"},
        {"3.6", "--kokkos-device=1 --ndevices=2", 1, "id:--kokkos-device:1"},
        {"3.6", "--kokkos-device=1 --kokkos-device=2", 2, "id:--kokkos-device:2"},
        {"3.6", "--kokkos-device-id=4", -1, "id:--kokkos-device-id:4 no-device:4"},
        {"3.6", "--kokkos-ndevices=1 --ndevices=3,0", 0,
         "ignored:--ndevices list:--kokkos-ndevices:1 no-rank"},
        {"3.6", "--ndevices=3,0 --ndevices=2", 1, "list:--ndevices:2 no-rank skip:--ndevices"},
        {"3.6", "--ndevices=3,1 SLURM_LOCALID=1", 2,
         "list:--ndevices:3 rank:SLURM_LOCALID:1 skip:--ndevices:1"},
        {"3.6", "--ndevices=3,1,2", -1, "unreadable:--ndevices"},
        {"3.6", "--device=1 KOKKOS_DEVICE_ID=4294967297", -1,
         "read-as:KOKKOS_DEVICE_ID:1 contradicts:KOKKOS_DEVICE_ID"},
        {"3.6", "--device=1 KOKKOS_DEVICE_ID=1", 1, "id:--device:1"},
        {"3.6", "--device=4294967297", -1, "unreadable:--device"},
        {"3.6", "--ndevices=0", 0, "no-rank"},
        {"3.6", "--device=1 KOKKOS_DEVICE_ID=2", -1, "contradicts:KOKKOS_DEVICE_ID"},
        {"3.6", "KOKKOS_DEVICE_ID=-1 SLURM_LOCALID=-1", 0, "rank:SLURM_LOCALID:-1"},
        {"3.6", "KOKKOS_VISIBLE_DEVICES=1 KOKKOS_MAP_DEVICE_ID_BY=x", 0,
         "ignored:KOKKOS_MAP_DEVICE_ID_BY ignored:KOKKOS_VISIBLE_DEVICES no-rank"},
        {"3.6", "KOKKOS_RAND_DEVICES=2", -1, "chance:KOKKOS_RAND_DEVICES"},
        {"3.6", "KOKKOS_RAND_DEVICES=x", 0, "read-as:KOKKOS_RAND_DEVICES no-rank"},
        {"3.6", "KOKKOS_RAND_DEVICES=1 KOKKOS_SKIP_DEVICE=0", -1, "no-gpu:KOKKOS_RAND_DEVICES"},
        {"3.6", "KOKKOS_RAND_DEVICES=1 KOKKOS_SKIP_DEVICE=0 KOKKOS_DEVICE_ID=-1", -1,
         "no-gpu:KOKKOS_RAND_DEVICES"},
        {"3.6", "KOKKOS_RAND_DEVICES=1 KOKKOS_SKIP_DEVICE=0 --device=0", 0, "id:--device"},
        {"3.6", "KOKKOS_RAND_DEVICES=1 KOKKOS_SKIP_DEVICE=1 --device=0", -1,
         "no-gpu:KOKKOS_RAND_DEVICES"},
        {"3.6", "KOKKOS_RAND_DEVICES=1 KOKKOS_SKIP_DEVICE=-1", -1, "chance:KOKKOS_RAND_DEVICES"},
    };
    expect_all(examples, DC_COUNT(examples));
}

Test(reasons, from_3_7)
{
    static const example examples[] = {
        {"3.7", "SLURM_LOCALID=-1", 3, "rank:SLURM_LOCALID:-1"},
        {"4.0.0", "SLURM_LOCALID=-1", 0, "no-rank:SLURM_LOCALID"},
        {"4.2", "--ndevices=1 SLURM_LOCALID=1", 1, "ignored:--ndevices rank:SLURM_LOCALID:1"},
        {"4.2", "--ndevices=4294967297", 0, "ignored:--ndevices no-rank"},
        {"4.2", "--ndevices=1,", -1, "unreadable:--ndevices"},
        {"4.2", "KOKKOS_SKIP_DEVICE=0", 0, "ignored:KOKKOS_SKIP_DEVICE no-rank"},
        {"4.2", "--kokkos-num-devices=4,2 SLURM_LOCALID=2", 3,
         "skip:--kokkos-num-devices:2 list:--kokkos-num-devices:3 rank:SLURM_LOCALID:2"},
        {"4.2", "KOKKOS_NUM_DEVICES=5", -1, "beyond:KOKKOS_NUM_DEVICES:4"},
        {"4.2", "KOKKOS_NUM_DEVICES=0", -1, "no-gpu:KOKKOS_NUM_DEVICES"},
        {"4.2", "KOKKOS_NUM_DEVICES=1 KOKKOS_RAND_DEVICES=1", -1,
         "contradicts:KOKKOS_RAND_DEVICES"},
        {"4.2", "KOKKOS_NUM_DEVICES=5 KOKKOS_VISIBLE_DEVICES=2", 2,
         "overridden:KOKKOS_NUM_DEVICES list:KOKKOS_VISIBLE_DEVICES:1 no-rank"},
        {"4.2", "KOKKOS_RAND_DEVICES=2", -1,
         "list:KOKKOS_RAND_DEVICES:2 chance:KOKKOS_RAND_DEVICES"},
        {"4.2", "KOKKOS_RAND_DEVICES=2 --kokkos-ndevices=2", 0,
         "overridden:KOKKOS_RAND_DEVICES list:--kokkos-ndevices:2 no-rank"},
        {"4.2", "KOKKOS_RAND_DEVICES=2 --kokkos-map-device-id-by=random", -1,
         "list:KOKKOS_RAND_DEVICES:2 chance:--kokkos-map-device-id-by"},
        {"4.2", "KOKKOS_MAP_DEVICE_ID_BY=mpi_rank --kokkos-ndevices=2", 0,
         "list:--kokkos-ndevices:2 no-rank"},
        {"4.2", "--kokkos-ndevicesx=2 --kokkos-threads=2", 0, "ignored:--kokkos-ndevicesx no-rank"},
        {"4.3.0",
         "KOKKOS_NUM_DEVICES=1 --kokkos-device=1 --kokkos-ndevices=1 --kokkos-num-devices=1 "
         "--device=1 --device-id=1 --ndevices=x --num-devices=x",
         0,
         "ignored:KOKKOS_NUM_DEVICES ignored:--kokkos-device ignored:--kokkos-ndevices "
         "ignored:--kokkos-num-devices no-rank"},
        {"3.7.0", "--kokkos-map-device-id-by=rank", -1, "unreadable:--kokkos-map-device-id-by"},
        {"5.1", "KOKKOS_DEVICE_ID=1 --kokkos-device-id=2", 2,
         "overridden:KOKKOS_DEVICE_ID id:--kokkos-device-id:2"},
        {"5.1", "KOKKOS_DEVICE_ID=1x", 1, "read-as:KOKKOS_DEVICE_ID:1 id:KOKKOS_DEVICE_ID:1"},
        {"5.1", "KOKKOS_DEVICE_ID=4294967298", 2,
         "read-as:KOKKOS_DEVICE_ID:2 id:KOKKOS_DEVICE_ID:2"},
        {"5.1", "KOKKOS_DEVICE_ID=4", -1, "id:KOKKOS_DEVICE_ID:4 beyond:KOKKOS_DEVICE_ID:4"},
        {"5.1", "SLURM_LOCALID=2x", 2, "read-as:SLURM_LOCALID:2 rank:SLURM_LOCALID:2"},
        {"5.1", "KOKKOS_VISIBLE_DEVICES='3,0, '", 3, "list:KOKKOS_VISIBLE_DEVICES:2 no-rank"},
        {"5.1", "KOKKOS_VISIBLE_DEVICES=1,,", 1, "list:KOKKOS_VISIBLE_DEVICES:1 no-rank"},
        {"5.1", "KOKKOS_VISIBLE_DEVICES=1;2", 1,
         "cut-short:KOKKOS_VISIBLE_DEVICES:1 list:KOKKOS_VISIBLE_DEVICES:1 no-rank"},
        {"5.1", "KOKKOS_VISIBLE_DEVICES=0-1,9", 0,
         "bad-entry:KOKKOS_VISIBLE_DEVICES:-1 list:KOKKOS_VISIBLE_DEVICES:3 no-rank"},
        {"5.1", "KOKKOS_VISIBLE_DEVICES=4", -1,
         "bad-entry:KOKKOS_VISIBLE_DEVICES:4 list:KOKKOS_VISIBLE_DEVICES:1 no-rank no-device:4"},
        {"5.1", "KOKKOS_VISIBLE_DEVICES=", -1, "no-gpu:KOKKOS_VISIBLE_DEVICES"},
    };
    expect_all(examples, DC_COUNT(examples));
}

Test(reasons, under_ctest)
{
    static const example examples[] = {
        {"5.1", CTEST GROUP, 0, "no-rank ignored:CTEST_KOKKOS_DEVICE_TYPE"},
        {"5.1", "CTEST_RESOURCE_GROUP_COUNT=2 SLURM_LOCALID=1", 1, "rank:SLURM_LOCALID:1"},
        {"5.1", CTEST GROUP "SLURM_LOCALID=0", -1, "rank:SLURM_LOCALID no-group"},
        {"5.1", CTEST GROUP "SLURM_LOCALID=2", -1,
         "rank:SLURM_LOCALID:2 no-group:CTEST_RESOURCE_GROUP_COUNT:2"},
        {"5.1", "CTEST_RESOURCE_GROUP_1=gpu,cpus,,gpus " CTEST GROUP "SLURM_LOCALID=1", -1,
         "rank:SLURM_LOCALID:1 no-group:CTEST_RESOURCE_GROUP_1:1"},
        {"5.1", "CTEST_RESOURCE_GROUP_1_GPUS=id=3,slots:1 " CTEST GROUP "SLURM_LOCALID=1", -1,
         "rank:SLURM_LOCALID:1 unreadable:CTEST_RESOURCE_GROUP_1_GPUS"},
        {"5.1",
         "CTEST_KOKKOS_DEVICE_TYPE=`az{ CTEST_RESOURCE_GROUP_1=x,`az{ "
         "CTEST_RESOURCE_GROUP_1_`AZ{=id:2, " CTEST "SLURM_LOCALID=1",
         2, "rank:SLURM_LOCALID:1 ctest:CTEST_RESOURCE_GROUP_1_`AZ{:2"},
    };
    expect_all(examples, DC_COUNT(examples));
}

Test(reasons, with_no_device_or_no_backend)
{
    dc_assignment none = assign("3.6", "SLURM_LOCALID=1", 0, 0);
    cr_expect_str_eq(spell_reasons(&none.reasons), "no-gpu");
    dc_assignment host = assign("4.6", "KOKKOS_DEVICE_ID=9", DC_HOST_ONLY, 0);
    cr_expect(host.reasons.outcome == DC_DECIDED && host.reasons.count == 0 && host.ordinal == -1);
    cr_expect_eq(assign("4.6", "KOKKOS_DEVICE_ID=x", DC_HOST_ONLY, 0).reasons.outcome, DC_STOPS);
    const dc_process bare = {.environment = (const char *const[]){NULL}};
    cr_expect_eq(dc_assign_kokkos(dc_release_newest(), &bare, 1).ordinal, 0);
}

/* The positions are libstdc++ 12's. Those ids draw 1, the last of a bucket, the first of the next,
 * and numbers past the last bucket, which are drawn again. */
Test(reasons, random_at_the_edges_of_its_buckets)
{
    static const uint32_t draws[][3] = {
        /* pid, devices, position */
        {212359009, 50000, 0},    {1620036009, 50000, 1}, {791299232, 50000, 49999},
        {51492585, 50000, 36834}, {1407677000, 2, 0},     {35968147, 2, 0},
        {1443645147, 2, 1},       {71936294, 2, 1},       {1479613294, 2, 1},
        {1702236745, 3, 0},       {962430098, 3, 1},      {811742941, 3, 2},
        {71936294, 3, 2},         {1584412847, 5, 0},     {844606200, 5, 1},
        {1479613294, 5, 4},       {739806647, 5, 4},
    };
    for (size_t i = 0; i < DC_COUNT(draws); i++)
        cr_expect_eq(
            assign("4.6", "KOKKOS_MAP_DEVICE_ID_BY=random", (int32_t)draws[i][1], draws[i][0])
                .ordinal,
            (int32_t)draws[i][2], "pid %u", draws[i][0]);
    dc_assignment got = assign("4.6", "KOKKOS_MAP_DEVICE_ID_BY=random", 4, 63887);
    cr_expect_str_eq(spell_reasons(&got.reasons), "random:KOKKOS_MAP_DEVICE_ID_BY:2");
    cr_expect_eq(assign("4.6", "KOKKOS_MAP_DEVICE_ID_BY=random", 4, INT32_MAX).position, DC_NONE);
}

Test(reasons, the_queries_need_a_release_that_has_them_and_a_program_that_runs)
{
    int32_t answer = 7;
    dc_assignment fine = assign("4.1", "SLURM_LOCALID=1", 4, 0);
    dc_assignment stopped = assign("4.6", "KOKKOS_DEVICE_ID=4", 4, 0);
    dc_assignment drawn = assign("4.6", "KOKKOS_MAP_DEVICE_ID_BY=random", 4, 0);
    cr_expect_eq(dc_assign_device_id(release_named("4.0"), &fine, &answer), DC_ERR_UNKNOWN);
    cr_expect_eq(dc_assign_num_devices(release_named("4.2"), &fine, &answer), DC_ERR_UNKNOWN);
    cr_expect_eq(dc_assign_device_id(release_named("4.6"), &stopped, &answer), DC_ERR_UNKNOWN);
    cr_expect_eq(dc_assign_num_devices(release_named("4.6"), &stopped, &answer), DC_ERR_UNKNOWN);
    cr_expect_eq(dc_assign_device_id(release_named("4.6"), &drawn, &answer), DC_ERR_UNKNOWN);
    cr_expect_eq(answer, 7);
    cr_expect(dc_assign_num_devices(release_named("4.6"), &drawn, &answer) == DC_OK && answer == 4);
}

Test(reasons, a_full_list_still_ends_with_what_settled_the_matter)
{
    dc_reasons reasons = {0};
    for (int32_t i = 0; i < 20; i++)
        dc_reason_add(&reasons, DC_WHY_IGNORED, NULL, i);
    cr_expect(reasons.count == 16 && reasons.list[14].number == 14 &&
              reasons.outcome == DC_DECIDED);
    dc_reason_add(&reasons, DC_WHY_UNVERIFIED, NULL, 0);
    cr_expect_eq(reasons.outcome, DC_UNDECIDED);
    dc_reason_add(&reasons, DC_WHY_UNREADABLE, NULL, 0);
    dc_reason_add(&reasons, DC_WHY_CHANCE, NULL, 0);
    cr_expect(reasons.outcome == DC_STOPS && reasons.list[15].why == DC_WHY_UNREADABLE);
}
