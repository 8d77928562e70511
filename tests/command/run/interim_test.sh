#!/usr/bin/env bash
# The verdict on placement comes while the job runs: these jobs end only once they have read it.
# shellcheck disable=SC2016 # the commands under test expand their own variables
# shellcheck source=tests/harness/harness.sh
. tests/harness/harness.sh
# shellcheck source=gpu_tests/sim/sim.sh
. gpu_tests/sim/sim.sh
devcheck=$root/src/cli/devcheck
export app=$root/gpu_tests/sim/cuda_app
simulate cuda 4

test_it_waits_for_the_last_rank_and_is_given_once() {
    expect_status 1 "$devcheck" run -- bash -c '
        export OMPI_COMM_WORLD_SIZE=2 OMPI_COMM_WORLD_LOCAL_SIZE=2
        rank() { OMPI_COMM_WORLD_RANK=$1 OMPI_COMM_WORLD_LOCAL_RANK=$1 "$app" --device=0; }
        rank 0
        sleep 2
        cp stderr before
        rank 1
        until grep -q gpu-shared stderr || ((SECONDS > 120)); do sleep 0.1; done
        sleep 2
        cp stderr while-running'
    expect_equal "$(<before)" ''
    expect_equal "$(grep -c 'placement so far: 2 ranks share' while-running)" 1
    expect_equal "$(grep -c '^  gpu-shared (error): ranks 0 and 1 use' while-running)" 1
    expect_no_text while-running 'verdict: '
    expect_equal "$(grep -c 'error.gpu-shared' stderr)" 1
}

run_tests
