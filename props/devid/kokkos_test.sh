#!/usr/bin/env bash
# shellcheck source=props/harness/harness.sh
. props/harness/harness.sh

test_the_installed_kokkos_agrees_with_the_reference() {
    expect_status 0 "$root/props/devid/kokkos_oracle"
    expect_text stdout 'same interface version'
    expect_text stdout 'same ids encoded for HIP'
    cat stdout
}

run_tests
