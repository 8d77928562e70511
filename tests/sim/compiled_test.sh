#!/usr/bin/env bash
# Programs that a vendor's compiler built, on the simulated node. The argument is the vendor.
. tests/harness/harness.sh
vendor=$1

run() { "$root/packaging/prefix/bin/devcheck" run --simulate "$vendor:2" "$@"; }

test_the_device_has_the_programs_architecture() {
    declare -A wanted=([cuda]='8.6, kernels for 860' [hip]='gfx1030, version 10.3, 32 lanes')
    expect_status 0 run --error-exitcode 9 -- "$root/tests/sim/${vendor}_architecture"
    expect_equal "$(<stdout)" "${wanted[$vendor]}"
}

if [[ $vendor == cuda ]]; then
    test_a_static_runtime_is_named() {
        expect_status 3 run -- "$root/tests/sim/static_runtime"
        expect_text stderr 'has a static CUDA runtime'
    }
fi

run_tests
