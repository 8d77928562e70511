#!/usr/bin/env bash
# Programs without Kokkos under `devcheck run`, on a simulated node of VENDOR's devices.
. tests/harness/harness.sh
. gpu_tests/sim/sim.sh
prefix=$root/packaging/prefix
plain=$root/tests/inprocess/runtime/plain_$VENDOR
variable=$([[ $VENDOR == cuda ]] && echo CUDA_INJECTION64_PATH || echo HSA_TOOLS_LIB)
simulate "$VENDOR" 4

run() { "$prefix/bin/devcheck" run --out run "$@"; }

# expect_used JSON: the devices on which each process that left a record was seen to work.
expect_used() {
    local file
    expect_equal "$(for file in run/*.jsonl; do
        jq -sc 'map(select(.record == "work")) | last.used' "$file"
    done | xargs)" "$1"
}

test_each_device_that_is_used_is_seen_and_shells_leave_no_record() {
    # shellcheck disable=SC2016
    expect_status 0 run -- sh -c 'env "$0" 3 1 3; true' "$plain"
    expect_used '[1,3]'
}

test_a_users_own_tool_still_starts_once() {
    export "$variable=$root/tests/inprocess/runtime/libusers_tool.so"
    expect_status 0 run -- "$plain" 2
    expect_equal "$(cat stdout)" "the user's tool has started"
    expect_used '[2]'
}

test_an_installation_under_a_path_with_blanks() {
    cp -RL "$prefix" 'my tools'
    prefix='my tools' expect_status 0 run -- "$plain" 2
    expect_used '[2]'
}

test_nothing_is_preloaded_and_nothing_is_set_with_the_witness_off() {
    expect_status 3 run -- env
    expect_text stdout "$variable="
    expect_no_text stdout LD_PRELOAD
    rm -rf run
    expect_status 3 run --witness off -- env
    expect_no_text stdout "$variable="
}

test_a_node_with_no_gpu_fails_as_it_would_have() {
    DEVCHECK_SIM_GPUS=0 expect_status 1 run --error-exitcode 9 -- "$plain" 0
}

run_tests
