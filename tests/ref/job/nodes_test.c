/* Which processes form a node, and which nodes form a layout. */
#include <ctype.h>

#include "tests/ref/job/jobs.h"

TestSuite(nodes, .init = reset, .fini = reset);

Test(nodes, come_in_the_order_of_their_first_processes)
{
    static const char *const hosts[] = {"z", "b", "z", "c", "b"};
    add_lone(0, 0, 1)->is_forked = true;
    for (int rank = 0; rank < 5; rank++)
        add_rank(4 - rank, rank % GPUS)->host = hosts[rank];
    judge();
    cr_assert_eq(job.node_count, 3);
    cr_expect(job.nodes[0].host == hosts[0] && job.nodes[1].host == hosts[1]);
    cr_expect(job.nodes[1].process_count == 2 && job.nodes[1].processes[0] == &job.processes[5]);
    cr_expect(job.processes[4].node == &job.nodes[2] && !job.processes[0].node);
}

Test(nodes, hosts_with_a_gpu_in_common_are_one)
{
    static const struct {
        const char *uuid, *other_pci, *other_machine;
        size_t nodes;
    } rows[] = {
        {"GPU-0000000000000001", "0:1", NULL, 1},   {"GPU-000000000000001", "0:1", NULL, 2},
        {"GPU-00000000-0000-0000", "0:1", NULL, 2}, {"00000000000000000001", "0:1", NULL, 2},
        {"GPU-0000000000000001", "0:9", NULL, 2},   {"GPU-0000000000000001", "0:1", "m", 2}};
    for (size_t i = 0; i < 2 * DC_COUNT(rows); i++) {
        reset();
        /* The GPU is either one that both use, or the first that both see. */
        int32_t common = i % 2 ? 0 : 2;
        gpus[common] = (dc_job_gpu){.uuid = rows[i / 2].uuid, .pci = "0:1"};
        dc_job_gpu as_other_sees = {.uuid = rows[i / 2].uuid, .pci = rows[i / 2].other_pci};
        add_rank(0, i % 2 ? 1 : 2);
        dc_job_process *other = add_rank(1, 2);
        other->host = "b";
        other->machine = rows[i / 2].other_machine;
        other->devices[common].gpu = &as_other_sees;
        judge();
        cr_expect_eq(job.node_count, rows[i / 2].nodes, "row %zu", i);
    }
}

Test(nodes, gpus_with_other_uuids_do_not_join_hosts)
{
    gpus[1].uuid = "GPU-0000000000000001";
    gpus[2] = (dc_job_gpu){.uuid = "GPU-0000000000000002", .pci = gpus[1].pci};
    add_rank(0, 1);
    add_rank(1, 2)->host = "b";
    judge();
    cr_expect_eq(job.node_count, 2);
}

Test(nodes, each_lists_its_own_gpus)
{
    add_rank(0, 0)->device_count = 1;
    dc_job_process *other = add_rank(1, 2);
    other->host = "b";
    other->devices += 2;
    other->device_count = 1;
    judge();
    cr_expect(job.nodes[0].gpus->gpu == &gpus[0] && job.nodes[1].gpus->gpu == &gpus[2]);
}

Test(nodes, idle_gpus_are_those_unused_and_those_hidden_from_every_rank)
{
    add_rank(0, 1)->gpus_on_node = 5;
    add_rank(1, 2)->gpus_on_node = 6;
    judge();
    cr_expect(job.nodes->hidden_gpus == 2 && job.nodes->idle_gpus == 4);
    cr_expect_eq(job.nodes->gpus[0].marks, DC_MARK_IDLE);
}

static void *take_nothing(void *room, size_t count, size_t size)
{
    cr_expect_eq(count * size, 0);
    return room;
}

Test(nodes, an_empty_job_has_none_and_takes_no_memory)
{
    dc_job_judge(&job, &leniency, &(dc_job_storage){take_nothing, &(max_align_t){0}}, NULL);
    cr_expect(job.node_count == 0 && job.launch_count == 0 && job.layout_count == 0);
}

enum {
    ALIKE,
    LOCAL_RANK,
    MARKS,
    DEVICE_COUNT,
    OTHER_GPU,
    STRAY,
    CPUS,
    NO_CPUS,
    MORE_RANKS,
    HIDDEN,
    FEWER_GPUS,
    DIFFERENCES
};

static void differ(dc_job_process *process, int how)
{
    process->local_rank = how == LOCAL_RANK;
    process->marks = how == MARKS ? DC_MARK_INCOMPLETE : 0;
    process->cpus = how == NO_CPUS ? NULL : cpus(how == CPUS ? "1" : "0");
    process->gpus_on_node = how == HIDDEN ? 5 : DC_NONE;
    process->device_count = how == DEVICE_COUNT ? 3 : 4;
    if (how == OTHER_GPU) {
        process->devices[0].gpu = &gpus[1];
        process->devices[1].gpu = &gpus[0];
    }
    process->devices[2].has_context = true;
    process->devices[3].has_context = how == STRAY;
    if (how == FEWER_GPUS)
        process->devices[3].gpu = &gpus[2];
    if (how == MORE_RANKS)
        add_rank(9, DC_NONE)->host = process->host;
}

Test(nodes, are_folded_only_if_used_alike)
{
    for (int how = ALIKE; how < DIFFERENCES; how++) {
        reset();
        for (int rank = 0; rank < 2; rank++) {
            const char *host = rank ? "b" : "a";
            add_rank(rank, 0)->host = host;
            differ(&job.processes[job.process_count - 1], rank ? how : ALIKE);
            if (how == DEVICE_COUNT) /* so that the node has as many GPUs */
                add_rank(5, 3)->host = host;
        }
        judge();
        cr_expect_eq(job.layout_count, how == ALIKE ? 1u : 2u, "difference %d", how);
    }
}

/* Two ranks on each of two nodes. Only the last rank varies, with a letter for each of its devices:
 * the GPU, in capitals if it is used. */
Test(nodes, are_folded_by_the_gpus_that_every_rank_uses_and_not_by_those_it_only_sees)
{
    static const struct {
        const char *devices;
        size_t layouts;
    } rows[] = {{"aBcd", 1}, {"dBac", 1}, {"aCbd", 2}, {"abCd", 2}, {"aBcD", 2}};
    for (size_t row = 0; row < DC_COUNT(rows); row++) {
        reset();
        for (int rank = 0; rank < 4; rank++) {
            dc_job_process *process = add_rank(rank, rank % 2);
            process->host = rank < 2 ? "a" : "b";
            process->local_rank = rank % 2;
        }
        for (size_t i = 0; i < GPUS; i++) {
            char letter = rows[row].devices[i];
            dc_job_device *device = &job.processes[3].devices[i];
            device->gpu = &gpus[tolower(letter) - 'a'];
            device->is_used = device->has_context = isupper(letter);
        }
        judge();
        cr_expect_eq(job.layout_count, rows[row].layouts, "%s", rows[row].devices);
    }
}

Test(nodes, the_gravest_layout_comes_first_and_then_the_commonest)
{
    static const struct {
        const char *host;
        unsigned marks;
        int64_t local_rank;
        size_t layout;
    } rows[] = {{"a", 0, 1, 3},
                {"b", 0, 0, 2},
                {"c", DC_MARK_INCOMPLETE, 0, 1},
                {"d", 0, 0, 2},
                {"e", DC_MARK_SHARED | DC_MARK_IDLE, 0, 0},
                {"f", 0, -1, 4}};
    for (size_t i = 0; i < DC_COUNT(rows); i++) {
        dc_job_process *process = add_rank((int64_t)i, 0);
        process->host = rows[i].host;
        process->marks = rows[i].marks;
        process->local_rank = rows[i].local_rank;
        process->device_count = 1;
    }
    judge();
    for (size_t i = 0; i < DC_COUNT(rows); i++)
        cr_expect_eq(job.nodes[i].layout, rows[i].layout, "%s", rows[i].host);
    cr_expect(job.layouts[2].first == &job.nodes[1] && job.layouts[2].count == 2);
}
