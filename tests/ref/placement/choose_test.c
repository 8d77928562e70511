/* The choice that `bind` and the guard make, and what tells GPUs apart. */
#include <criterion/criterion.h>
#include <string.h>

#include "ref/placement/choose.h"
#include "ref/placement/ctest.h"
#include "ref/placement/identity.h"
#include "ref/placement/running.h"
#include "tests/ref/placement/settings.h"

#define RANK(rank, size) "PMI_LOCAL_RANK=" #rank " PMI_LOCAL_SIZE=" #size " "
#define BY_RANK "rank:PMI_LOCAL_RANK"
#define TASK "SLURM_LOCALID=1 "
#define GROUPS                                                                                     \
    "CTEST_RESOURCE_GROUP_COUNT=2 CTEST_RESOURCE_GROUP_0_GPUS=id:2,slots:1 "                       \
    "CTEST_RESOURCE_GROUP_1_GPUS=id:0,slots:1 "

enum {
    NEAREST = 1,
    OVERSUBSCRIBE = 2,
    MASKS_DIFFER = 4,
    COMPARES_LATER = 8
};

/* A word for each GPU: its distance as a digit, and r, e, f or s for each claim on it. */
static uint32_t read_gpus(const char *text, dc_choice_gpu *gpus)
{
    uint32_t count = 0;
    for (; *text; text++) {
        if (*text >= '0' && *text <= '3')
            gpus[count++] = (dc_choice_gpu){.distance = (dc_distance)(*text - '0')};
        gpus[count - 1].running += *text == 'r';
        gpus[count - 1].ended += *text == 'e';
        gpus[count - 1].foreign += *text == 'f';
        gpus[count - 1].same_rank += *text == 's';
    }
    return count;
}

Test(choose, each_launch_gets_its_ordinal_and_its_reasons)
{
    static const struct {
        const char *settings, *gpus;
        unsigned flags;
        int32_t ordinal;
        const char *reasons;
    } rows[] = {
        {RANK(1, 2), "0 3", 0, 1, BY_RANK ":1 guard:1"},
        {RANK(1, 2), "0e 0e", 0, 1, BY_RANK ":1 guard:1"},
        {RANK(1, 3), "0 0", 0, -1, BY_RANK ":1 crowded:2"},
        {RANK(2, 3), "0r 0", OVERSUBSCRIBE, 0, BY_RANK ":2 guard"},
        {RANK(2, 3) "GPU_NOCONSTRAIN=1", "0f 0", 0, 0, BY_RANK ":2 guard"},
        {RANK(0, 2) "GPU_NOCONSTRAIN=yes", "0 0", 0, -1, "unreadable:GPU_NOCONSTRAIN"},
        {"PMI_LOCAL_RANK=1", "0 0", 0, 1, BY_RANK ":1 guard:1"},
        {"PMI_LOCAL_RANK=0", "0", 0, 0, BY_RANK " guard"},
        {RANK(0, 2), "0r 0", 0, 0, BY_RANK " guard shared"},
        {RANK(1, 2), "0 0f", 0, 1, BY_RANK ":1 guard:1 shared:1"},
        {RANK(0, 2), "0s 3", NEAREST, 0, BY_RANK " nearest shared"},
        /* The guard with MPI. */
        {RANK(2, 3), "0r 0", COMPARES_LATER, 0, BY_RANK ":2 guard"},
        {RANK(0, 2), "0f 0", COMPARES_LATER, 0, BY_RANK " guard shared"},
        /* The nearest that no other rank has or had. */
        {RANK(0, 2), "2 1f", NEAREST, 1, BY_RANK " nearest:1 shared:1"},
        {RANK(1, 2), "0r 3", NEAREST, 1, BY_RANK ":1 nearest:1"},
        {RANK(1, 2), "0e 3", NEAREST, 1, BY_RANK ":1 nearest:1"},
        {RANK(1, 2), "0e 3e", NEAREST, 0, BY_RANK ":1 nearest"},
        {RANK(1, 2), "0ef 3e", NEAREST, 0, BY_RANK ":1 nearest shared"},
        {RANK(1, 2), "0r 3r", NEAREST, -1, BY_RANK ":1 crowded:2"},
        {RANK(3, 4), "0r 3", NEAREST | OVERSUBSCRIBE, 0, BY_RANK ":3 nearest"},
        {RANK(3, 4), "0re 3", NEAREST | OVERSUBSCRIBE, 1, BY_RANK ":3 nearest:1"},
        {RANK(3, 4), "0rr 3", NEAREST | OVERSUBSCRIBE, 1, BY_RANK ":3 nearest:1"},
        {RANK(2, 3), "0r 3", NEAREST | OVERSUBSCRIBE, 0, BY_RANK ":2 nearest"},
        {RANK(1, 2), "0r 3", NEAREST | OVERSUBSCRIBE, 1, BY_RANK ":1 nearest:1"},
        {RANK(2, 2), "0rrr 3", NEAREST | OVERSUBSCRIBE, 0, BY_RANK ":2 nearest"},
        /* Alone. */
        {"", "3 0", 0, 0, "no-rank:-1 guard"},
        {"", "3 0", NEAREST, 1, "no-rank:-1 nearest:1"},
        {"", "0e 0", 0, 0, "no-rank:-1 guard"},
        {"", "0 0f", 0, 0, "no-claim"},
        {"", "0r 0", 0, 1, "no-claim:1"},
        {RANK(0, 1), "0f 3", NEAREST, 1, "no-claim:1"},
        {"", "0ff 3f", NEAREST, 1, "no-claim:1 shared:1"},
        {"", "0f", 0, 0, "no-claim"},
        /* A mask or a binding of its own. */
        {RANK(1, 2) "CUDA_VISIBLE_DEVICES=1", "0ef", MASKS_DIFFER, 0, BY_RANK ":1 guard"},
        {RANK(1, 2) "CUDA_VISIBLE_DEVICES=1", "0r", MASKS_DIFFER, -1, BY_RANK ":1 crowded:1"},
        {RANK(1, 2) "CUDA_VISIBLE_DEVICES=1", "0r", MASKS_DIFFER | OVERSUBSCRIBE, 0,
         BY_RANK ":1 guard"},
        {RANK(1, 2) "CUDA_VISIBLE_DEVICES=1", "0", 0, -1, BY_RANK ":1 crowded:1"},
        {TASK "SLURM_GPU_BIND=single:2", "0r", 0, 0,
         "own-gpus:SLURM_GPU_BIND rank:SLURM_LOCALID:1 guard"},
        {TASK "SLURM_GPU_BIND=closest", "0f 0r", 0, 0,
         "own-gpus:SLURM_GPU_BIND rank:SLURM_LOCALID:1 guard shared"},
        /* CTest. */
        {GROUPS, "0 0 0f", 0, 2, "ctest:CTEST_RESOURCE_GROUP_0_GPUS:2"},
        {GROUPS RANK(1, 2), "0 0 0", 0, 0, "ctest:CTEST_RESOURCE_GROUP_1_GPUS"},
        {GROUPS RANK(1, 3), "0 0 0", 0, -1, "crowded:2"},
        {GROUPS RANK(2, 3), "0 0 0", OVERSUBSCRIBE, 2, "ctest:CTEST_RESOURCE_GROUP_0_GPUS:2"},
        {GROUPS RANK(2, 3), "0 0 0", COMPARES_LATER, 2, "ctest:CTEST_RESOURCE_GROUP_0_GPUS:2"},
        {GROUPS, "0 0", 0, -1, "no-such-id:CTEST_RESOURCE_GROUP_0_GPUS:2"},
        {GROUPS "CUDA_VISIBLE_DEVICES=2,0", "0 0", 0, 0, "no-rank:-1 guard"},
        {GROUPS "CUDA_VISIBLE_DEVICES=0,1,2", "0 0 0", 0, 2, "ctest:CTEST_RESOURCE_GROUP_0_GPUS:2"},
        {GROUPS, "0", 0, -1, "no-such-id:CTEST_RESOURCE_GROUP_0_GPUS:1"},
        {GROUPS "CUDA_VISIBLE_DEVICES=2", "0", 0, 0, "no-rank:-1 guard"},
        {"CTEST_RESOURCE_GROUP_COUNT=1 CTEST_RESOURCE_GROUP_0_GPU=id:1,slots:1", "0 0", 0, 1,
         "ctest:CTEST_RESOURCE_GROUP_0_GPU:1"},
    };
    EACH_ROW (row, rows) {
        const dc_process *process = process_of(row->settings);
        dc_choice_gpu gpus[5];
        uint32_t count = read_gpus(row->gpus, gpus);
        gpus[count].running = 1; /* past the end */
        const dc_choice choice = {row->flags & NEAREST ? DC_POLICY_NEAREST : DC_POLICY_GUARD,
                                  dc_launcher_ranks(process),
                                  dc_launcher_is_alone(process),
                                  row->flags & OVERSUBSCRIBE,
                                  row->flags & MASKS_DIFFER,
                                  row->flags & COMPARES_LATER,
                                  gpus,
                                  count};
        dc_reasons reasons = {0};
        int32_t ordinal = dc_choose_ordinal(&choice, process, &reasons);
        cr_expect(ordinal == row->ordinal && !strcmp(spell_reasons(&reasons), row->reasons),
                  "%s on %s: %d, %s", row->settings, row->gpus, ordinal, spell_reasons(&reasons));
        cr_expect_eq(reasons.outcome, ordinal == DC_NONE ? DC_STOPS : DC_DECIDED);
    }
}

Test(choose, the_last_gpu_of_the_largest_node_can_be_chosen)
{
    dc_choice_gpu gpus[DC_NODE_GPUS_MAX] = {0};
    for (size_t i = 0; i < DC_NODE_GPUS_MAX - 1; i++)
        gpus[i].foreign = 1;
    const dc_choice choice = {.is_alone = true, .gpus = gpus, .count = DC_NODE_GPUS_MAX};
    cr_expect_eq(dc_choose_ordinal(&choice, process_of(""), &(dc_reasons){0}), 255);
}

Test(choose, an_mpi_job_of_one_rank_must_not_be_one_of_several_on_the_same_gpus)
{
    static const struct {
        const char *settings;
        uint32_t visible;
        bool may_share;
        dc_singleton kind;
    } rows[] = {
        {"", 2, false, DC_SINGLETON_ALONE},
        {RANK(0, 1) "PMI_SIZE=1", 2, false, DC_SINGLETON_ALONE},
        {RANK(0, 1) "PMI_SIZE=2", 2, false, DC_SINGLETON_MISMATCH},
        {RANK(0, 2), 1, false, DC_SINGLETON_MISMATCH},
        {"PMI_LOCAL_RANK=1", 2, false, DC_SINGLETON_MISMATCH},
        {RANK(0, 2), 2, true, DC_SINGLETON_FARMED},
        {RANK(0, 2), 0, false, DC_SINGLETON_FARMED},
        {"LOCAL_RANK=1", 2, false, DC_SINGLETON_FARMED},
        {TASK "CUDA_VISIBLE_DEVICES=1", 1, false, DC_SINGLETON_FARMED},
    };
    EACH_ROW (row, rows)
        cr_expect_eq(
            dc_choose_as_singleton(process_of(row->settings), row->visible, false, row->may_share),
            row->kind, "%s", row->settings);
}

#define GROUP "CTEST_RESOURCE_GROUP_"

Test(ctest, the_gpus_of_all_groups_are_listed_in_order)
{
    static const struct {
        const char *settings;
        uint32_t count;
        int32_t ordinals[4];
    } rows[] = {
        {GROUP "0_GPUS=id:1,slots:1", 0, {0}},
        {GROUP "COUNT=1 " GROUP "0_GPUS=id:1,slots:1;id:3,slots:2 " GROUP "1_GPUS=id:2,slots:1",
         2,
         {1, 3}},
        {GROUP "COUNT=1 " GROUP "0_GPUS=;id:1,slots:1", 2, {-1, 1}},
        {GROUP "COUNT=2000000000 " GROUP "0=cores " GROUP "1_GPUS=id:2,slots:1", 1, {2}},
        {GROUP "COUNT=1 " GROUP "0_GPUS=id:a100,slots:1;id:1x,slots:1;ix:1,slots:1;idx1,",
         4,
         {-1, -1, -1, -1}},
        {GROUP "COUNT=1 CTEST_KOKKOS_DEVICE_TYPE=`az{ " GROUP "0_`AZ{=id:1,slots:1", 1, {1}},
        {GROUP "COUNT=1 CTEST_KOKKOS_DEVICE_TYPE=cards " GROUP "0_GPU=id:1,slots:1", 0, {0}},
    };
    EACH_ROW (row, rows) {
        const dc_process *process = process_of(row->settings);
        cr_assert_eq(dc_ctest_gpu_count(process), row->count, "%s", row->settings);
        for (uint32_t i = 0; i < row->count; i++)
            cr_expect_eq(dc_ctest_gpu_at(process, i).ordinal, row->ordinals[i], "%s",
                         row->settings);
    }
}

Test(identity, no_one_name_settles_it)
{
    static const struct {
        dc_gpu_identity a, b;
        dc_sameness sameness;
    } rows[] = {
        {{"GPU-a", "1", 0, false}, {"GPU-a", "1", 1, false}, DC_SAME_GPU},
        {{"GPU-a", "", 0, false}, {"GPU-a", "", 1, false}, DC_SAME_GPU},
        {{"", "1", 0, false}, {"", "1", 1, false}, DC_SAME_GPU},
        {{"GPU-a", "1", 0, false}, {"GPU-b", "1", 0, false}, DC_OTHER_GPU},
        {{"GPU-a", "1", 0, false}, {"GPU-a", "2", 0, false}, DC_OTHER_GPU},
        {{"MIG-a", "1", -1, true}, {"MIG-a", "1", -1, true}, DC_SAME_GPU},
        {{"GPU-a", "1", 0, true}, {"GPU-a", "1", 1, false}, DC_OTHER_GPU},
        {{"GPU-a", "1", 1, true}, {"GPU-a", "1", 1, true}, DC_SAME_GPU},
        {{"GPU-a", "1", -1, true}, {"GPU-a", "1", 1, true}, DC_CANNOT_TELL},
        {{"", "", 0, false}, {"", "", 1, false}, DC_OTHER_GPU},
    };
    EACH_ROW (row, rows)
        cr_expect(dc_gpu_same(&row->a, &row->b) == row->sameness &&
                      dc_gpu_same(&row->b, &row->a) == row->sameness,
                  "row %td", row - rows);
    const dc_process *masked = process_of("ROCR_VISIBLE_DEVICES=7,5");
    cr_expect_eq(dc_gpu_number(masked, DC_VENDOR_HIP, 1), 5);
    cr_expect_eq(dc_gpu_number(masked, DC_VENDOR_HIP, 2), DC_NONE);
    cr_expect_eq(dc_gpu_number(process_of(TASK "SLURM_GPUS_PER_TASK=1"), DC_VENDOR_HIP, 0),
                 DC_NONE);
}

Test(running, a_small_context_on_a_peers_gpu_is_not_use)
{
    static const struct {
        dc_running_gpu gpus[3];
        bool uses_first;
    } rows[] = {
        {{{true, true, 5}, {false, false, 9}}, true},
        {{{false, false, 0}, {true, false, 5}}, false},
        {{{true, false, 1}, {true, false, 5}}, true},
        {{{true, true, 1}, {true, true, 5}}, false},
        {{{true, true, 5}, {true, false, 5}}, false},
        {{{true, true, 6}, {true, false, 5}, {true, false, 9}}, true},
        {{{true, true, 5}, {true, true, 5}}, true},
    };
    EACH_ROW (row, rows)
        cr_expect_eq(dc_running_uses(row->gpus, 2, 0), row->uses_first, "row %td", row - rows);
}

Test(running, masks_are_believed_if_they_leave_what_the_process_holds)
{
    static const char *const uuids[] = {"GPU-a", "GPU-b", "GPU-c"};
    static const struct {
        const char *settings, *view;
    } rows[] = {{"CUDA_VISIBLE_DEVICES=2,0", "20"},
                {"CUDA_VISIBLE_DEVICES=GPU-c,GPU-b,GPU-a", "210"},
                {"CUDA_VISIBLE_DEVICES=2", "012"},
                {"CUDA_VISIBLE_DEVICES=0", "012"},
                {"CUDA_VISIBLE_DEVICES=2,0,MIG-a", "012"}};
    const dc_running_gpu gpus[4] = {[0].is_held = true, [2].is_held = true, [3].is_held = true};
    EACH_ROW (row, rows) {
        dc_running_view view;
        dc_running_see(process_of(row->settings), &(dc_node_gpus){DC_VENDOR_CUDA, 3, uuids}, gpus,
                       &view);
        char text[8] = "";
        for (uint32_t i = 0; i < view.count; i++)
            text[i] = (char)('0' + view.gpus[i]);
        cr_expect_str_eq(text, row->view, "%s: %s", row->settings, text);
    }
}

Test(running, a_process_with_no_mask_sees_all_of_the_largest_node)
{
    static const dc_running_gpu gpus[DC_NODE_GPUS_MAX];
    dc_running_view view;
    dc_running_see(process_of(""), &(dc_node_gpus){DC_VENDOR_CUDA, DC_NODE_GPUS_MAX, NULL}, gpus,
                   &view);
    cr_expect(view.count == 256 && view.gpus[255] == 255);
}
