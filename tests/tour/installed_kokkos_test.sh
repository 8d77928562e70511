#!/usr/bin/env bash
# The tour and the fuzzer of the Kokkos in KOKKOS_ROOT, on the simulated node.
. tests/harness/harness.sh

on_node() { "$root/packaging/prefix/lib/devcheck/gpu_tests/gpu_tests" --simulate "$VENDOR:4" "$@"; }

test_finds_the_known_defects_and_no_other() {
    expect_status 0 on_node --tour --json tour.json
    expect_json tour.json '[.simulated, (.operations | length >= 150), .fence_sites.reached > 0]' '[true,true,true]'
}

test_plays_one_operation() {
    expect_status 0 on_node --tour --operation fence
    expect_text stdout 'gpu_tests: 1 operations'
    expect_status 2 on_node --tour --operation rotat
    expect_text stdout "no operation 'rotat'"
}

test_the_fuzzer_finds_nothing_new() {
    expect_status 0 on_node --fuzz 2 --seed 1
    grep -Eq '^[1-9][0-9]* programs of [1-9][0-9]* operations' stdout || fail 'it played nothing'
    grep -Eq '^[1-9][0-9]* launches took' stdout || fail 'it started no Kokkos'
}

test_the_fuzzer_shrinks_a_defect_that_is_not_listed() {
    cat "$root/packaging/prefix/share/devcheck/gpu_tests/tour/known/$VENDOR"-* | grep -v '  rotate$' >known.txt
    expect_status 1 on_node --fuzz 600 --seed 1 --known known.txt
    expect_text stdout 'KE::rotate(exec, a, 3);'
    expect_equal "$(grep -c USING stdout)" 1
    expect_equal "$(grep -c 'at\[[0-9]*\]\.' stdout)" 2
}

test_replays_what_an_engine_has_saved() {
    : >empty
    expect_status 0 on_node --replay empty
    expect_status 0 on_node --replay-settings empty
    printf '\1\0\0\0' >one_call
    expect_status 1 on_node --replay one_call --known /dev/null
    expect_text stdout 'which no known defect accounts for'
}

test_a_crash_fails_and_no_witness_is_no_pass() {
    DEVCHECK_SIM_FAULT=fail:launch expect_status 1 on_node --tour
    [[ $VENDOR == cuda ]] || return 0
    DEVCHECK_SIM_FAULT=subscriber-taken expect_status 3 on_node --tour
    DEVCHECK_SIM_FAULT=subscriber-taken expect_status 3 on_node --fuzz 1
}

run_tests
