#!/usr/bin/env bash
# What a test of bazel/checked.bzl does when it does not pass.
. tests/harness/harness.sh
solver=$root/tests/command/ci/solver_test

checked() {
    mkdir outputs
    TEST_UNDECLARED_OUTPUTS_DIR=$PWD/outputs XML_OUTPUT_FILE=$PWD/test.xml \
        "$root/src/command/ci/checked_test.sh" "$root/src/cli/devcheck" "$@"
}

test_an_error_fails_the_test_and_names_it() {
    expect_status 1 checked --forbid-default-instance -- "$solver" 1
    expect_text stderr "test: $TEST_TARGET"
    expect_text outputs/devcheck.xml '<failure'
    [[ ! -e test.xml ]] || fail "the test's own XML was written for it"
}

test_the_tests_own_failure_stays() {
    expect_status 5 checked -- "$solver" 1 5
    expect_equal "$(<stdout)" 'size 1'
}

run_tests
