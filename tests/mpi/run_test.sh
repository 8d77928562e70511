#!/usr/bin/env bash
# `devcheck run` around real launchers. The ranks play Kokkos 4.6 over stand-in GPUs.
# shellcheck source=tests/mpi/job.sh
. tests/mpi/job.sh

test_a_good_job_on_two_nodes_is_clean() {
    two_nodes 2 2
    checked_job 0 --strict -- "$devcheck" bind -- "$app"
    expect_json run.json '[.verdict, .missing_ranks, .witnessed]' '["clean",[],12]'
    expect_json run.json '[.nodes[].processes[].rank] | sort' '[0,1,2,3]'
    expect_equal "$(jq -r '.nodes[].processes[].used[].uuid' run.json | sort)" \
        "$(cut -d ' ' -f 4 stdout | sort)"
    expect_distinct_gpus 4
}

# kokkos/kokkos#5252
test_all_ranks_on_one_gpu_is_an_error_unless_allowed() {
    one_node 4 4
    checked_job 1 -- "$app" --kokkos-device-id=0
    expect_shared '[["error",[0,1,2,3]]]'
    expect_json run.json '[.findings[].gpu]' "[\"$(cut -d ' ' -f 4 stdout | sort -u)\"]"
    checked_job 0 --allow gpu-shared -- "$app" --kokkos-device-id=0
}

# NVIDIA/nccl-tests#300
test_four_ranks_that_each_see_their_own_device_0_are_clean() {
    one_node 4 4
    wrap "export $mask=$local_rank"
    checked_job 0 --strict -- "$app"
    expect_json run.json '[.nodes[].processes[].used[].ordinal]' '[0,0,0,0]'
    expect_json run.json '[.nodes[].processes[].used[].uuid] | unique | length' 4
}

# CFD-GO/TCLB#242: ranks 0 and 2 take one GPU of the first node, 1 and 3 one of the second.
test_world_rank_modulo_the_gpu_count_is_found_out() {
    two_nodes 2 2
    wrap "export KOKKOS_DEVICE_ID=\$(($world_rank % 2))"
    checked_job 1 -- "$app"
    expect_shared '[["error",[0,2]],["error",[1,3]]]'
}

# open-mpi/ompi#4899: device 0 was touched before the rank chose its own. HIP cannot tell.
test_a_context_made_before_the_choice_is_found_or_said_to_be_unchecked() {
    one_node 2 2
    checked_job 0 -- "$app" --stray=0
    if [[ $vendor == cuda ]]; then
        expect_json run.json '[.findings[] | select(.rule == "stray-context").count]' '[1]'
    else
        expect_json run.json 'any(.unchecked[]; .rule == "stray-context")' true
    fi
}

test_a_missing_rank_is_named_and_the_job_is_not_clean() {
    one_node 4 4
    wrap "(($world_rank != 2)) || exit 0; export $mask=$local_rank"
    checked_job 3 -- "$app"
    expect_json run.json '[.verdict, .missing_ranks]' '["unchecked",[2]]'
}

run_tests
