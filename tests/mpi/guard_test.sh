#!/usr/bin/env bash
# The guard in real MPI jobs. Statuses: 1 too many ranks, 2 no GPU, 3 bad setting, 4 held.
# shellcheck source=tests/mpi/job.sh
. tests/mpi/job.sh

# expect_refusal STATUS TEXT: on all four ranks alike, and printed once.
expect_refusal() {
    expect_ranks status "[$1,$1,$1,$1]"
    expect_json ranks.json 'map(.message) | unique | length' 1
    expect_equal "$(grep -c 'guard refuses' stderr)" 1
    expect_text stderr "$2"
}

# CFD-GO/TCLB#242: world rank modulo 2 would put ranks 0 and 2 on one GPU.
test_ranks_dealt_round_the_nodes_get_a_gpu_each() {
    two_nodes 2 2
    job 0 "$guarded"
    expect_ranks local_rank '[0,0,1,1]'
    expect_ranks current '[0,0,1,1]'
    expect_json ranks.json 'map(.uuid) | unique | length' 4
    grep -q 'rank 3 on .*, local rank 1: device 1 of 2, GPU-' stderr || fail 'rank 3 is silent'
}

test_one_node_that_is_short_of_gpus_stops_both() {
    two_nodes 2 1
    job 0 "$guarded"
    expect_refusal 1 "with rank 3: the node's 2 ranks would use 1 GPU."
}

test_gpu_noconstrain_lets_ranks_share() {
    one_node 3 4
    GPU_NOCONSTRAIN=1 job 0 "$guarded"
    expect_ranks current '[0,1,2,0]'
    expect_ranks sharers '[1,0,0,1]'
}

# NVIDIA/nccl-tests#300
test_four_ranks_that_each_see_their_own_device_0_are_accepted() {
    one_node 4 4
    wrap "export $mask=\$((3 - $local_rank))"
    job 0 "$guarded"
    expect_ranks ordinal '[0,0,0,0]'
    expect_ranks bus '[4,3,2,1]'
    expect_ranks status '[0,0,0,0]'
}

test_two_of_them_that_see_the_same_gpu_are_refused() {
    one_node 4 4
    wrap "export $mask=\$(($local_rank == 3 ? 1 : $local_rank))"
    job 0 "$guarded"
    expect_refusal 1 "(0000:02:00.0) with rank 3: the node's 4 ranks would use 3 GPUs."
}

test_the_trouble_of_one_rank_stops_all() {
    two_nodes 2 2
    job 0 "$guarded" --twice
    expect_refusal 4 'rank 1 on'
    wrap "(($world_rank != 3)) || export GPU_NOCONSTRAIN=perhaps"
    job 0 "$guarded"
    expect_refusal 3 "GPU_NOCONSTRAIN must be an integer, such as 1 or 0, not 'perhaps'"
}

test_a_node_without_gpus_is_refused_only_on_request() {
    two_nodes 2 0
    job 0 "$guarded"
    expect_ranks ordinal '[0,-1,1,-1]'
    job 0 "$guarded" --need-gpu
    expect_refusal 2 'it needs a GPU and sees none'
}

# open-mpi/ompi#4899 and #13354: the device must be current when MPI starts. Rank 2 has a stale
# variable, which the guard finds out once MPI is up.
test_the_device_can_be_chosen_before_mpi_starts() {
    one_node 3 3
    wrap "(($world_rank != 2)) || export OMPI_COMM_WORLD_LOCAL_RANK=0"
    job 0 "$guarded" --early
    expect_ranks at_init '[0,1,0]'
    expect_ranks current '[0,1,2]'
    expect_equal "$(grep -c 'guard warns' stderr)" 1
    expect_text stderr 'preselected device 0, but its local rank is 2'
}

test_a_program_that_never_starts_mpi_goes_by_the_launcher() {
    one_node 2 2
    job 0 "$guarded" --no-init
    expect_text stderr 'local rank 1: device 1 of 2'
    one_node 2 3
    job 0 sh -c "'$guarded' --no-init; echo \$?"
    expect_equal "$(xargs <stdout)" '1 1 1'
}

run_tests
