#!/usr/bin/env bash
# `devcheck bind` and `devcheck probe` under real launchers.
# shellcheck source=tests/mpi/job.sh
. tests/mpi/job.sh

test_probe_gives_a_line_for_each_rank() {
    two_nodes 2 3
    job 0 "$devcheck" probe
    expect_equal "$(grep -c '  rank ./4  local ./2  cpus ' stdout)" 4
    expect_distinct_gpus 5
}

test_bind_shows_each_rank_one_gpu_through_one_mask() {
    two_nodes 2 2
    job 0 "$devcheck" bind -- "$devcheck" probe --json -
    expect_probes '.gpus[].pci[5:7]' '["01","01","02","02"]'
    expect_json probes.json 'map([.launcher, (.masks | keys[])]) | unique' "[[\"$mpi\",\"$mask\"]]"
    expect_distinct_gpus 4
}

test_bind_keeps_within_the_mask_of_the_job() {
    one_node 4 2
    export "$mask=3,1"
    job 0 "$devcheck" bind -- "$devcheck" probe --json -
    expect_probes '.gpus[].pci' '["0000:04:00.0","0000:02:00.0"]'
}

test_bind_keeps_within_the_mask_of_each_rank() {
    one_node 4 4
    wrap "export $mask=\$((3 - $local_rank))"
    job 0 "$devcheck" bind -- "$devcheck" probe --json -
    expect_probes '.gpus[].pci[5:7]' '["04","03","02","01"]'
}

test_bind_refuses_one_gpu_for_the_whole_job_on_every_rank() {
    one_node 4 2
    export "$mask=1"
    job 0 sh -c "'$devcheck' bind -- true; echo \$?"
    expect_equal "$(xargs <stdout)" '1 1'
}

test_bind_refuses_the_second_rank_that_a_wrapper_gives_one_gpu() {
    one_node 4 2
    # The wrapper stays in between, and the first rank waits until the other has been refused.
    job 0 sh -c "$mask=1 '$devcheck' bind -- sh -c 'until [ -e refused ]; do sleep 0.1; done'
        status=\$?; touch refused; echo \$status"
    expect_equal "$(sort stdout | xargs)" '0 1'
}

test_bind_refuses_to_oversubscribe_unless_told() {
    one_node 2 3
    job 0 sh -c "'$devcheck' bind -- touch started; echo \$?"
    expect_equal "$(xargs <stdout)" '1 1 1'
    [[ ! -e started ]] || fail 'a rank was started'
    job 0 "$devcheck" bind --oversubscribe -- "$devcheck" probe --json -
    expect_probes '.gpus[].pci[5:7]' '["01","02","01"]'
}

test_an_mpi_program_starts_under_bind_and_its_guard_agrees() {
    one_node 4 4
    job 0 "$devcheck" bind -- "$guarded"
    expect_ranks status '[0,0,0,0]'
    expect_ranks ordinal '[0,0,0,0]'
    expect_ranks bus '[1,2,3,4]'
}

run_tests
