#!/usr/bin/env bash
# The scenarios against the vendors' real runtimes, where there is no GPU; and bad usage.
. tests/harness/harness.sh

programs=$root/packaging/prefix/lib/devcheck/gpu_tests
export CUDA_VISIBLE_DEVICES=-1 HIP_VISIBLE_DEVICES=-1

test_no_gpu_is_no_pass() {
    expect_status 3 "$programs/gpu_tests"
    expect_text stdout 'no GPU, so nothing was tested'
    [[ ! -e $programs/scenario_cuda ]] || expect_text stdout 'CUDA: no device: '
    [[ ! -e $programs/scenario_hip ]] || grep -Eq 'HIP: no device: (hipErrorNoDevice|no ROCm)' stdout
    expect_status 3 "$programs/gpu_tests" --overhead
    [[ ! -e $programs/scenario_cuda ]] || expect_status 3 "$programs/gpu_tests" --virtual-gpus 2
}

test_bad_options_are_named() {
    local option
    for option in --virtual-gpus=129 --plant=gpu-shared --allow=fence --kokkos=/absent; do
        expect_status 2 "$programs/gpu_tests" "$option"
        expect_text stderr "'${option#*=}'"
    done
    expect_status 0 "$programs/gpu_tests" --help
    expect_text stdout Example
}

test_a_lone_copy_says_what_it_lacks() {
    cp -L "$programs/gpu_tests" .
    expect_status 2 ./gpu_tests
    expect_text stderr 'copy the whole installation'
}

run_tests
