#!/usr/bin/env bash
runtime=sycl title=SYCL
variables=(XPTI_TRACE_ENABLE XPTI_FRAMEWORK_DISPATCHER XPTI_SUBSCRIBERS UR_ENABLE_LAYERS)
# shellcheck source=tests/offload/offload.sh
. tests/offload/offload.sh
export POCL_CACHE_DIR=$TEST_TMPDIR/pocl

test_devices_are_numbered_after_the_selector() {
    export ONEAPI_DEVICE_SELECTOR=opencl:1,3
    expect_status 0 "$devcheck" run --strict --require device-mismatch -- "$scenario"
    expect_json stdout .count 2
    expect_status 0 "$devcheck" probe --backend sycl num_devices
    expect_equal "$(<stdout)" 2
}

test_late_launches_are_counted_and_blame_nobody() {
    local run
    for ((run = 0; run < 10; run++)); do
        expect_status 0 "$devcheck" run --strict --require device-mismatch --json report.json -- "$scenario"
        expect_json report.json '.launches' 24
        jq .outside report.json >>outside
    done
    expect_status 0 grep -vx 0 outside
}

test_the_users_subscriber_keeps_working() {
    XPTI_SUBSCRIBERS=$users_tool expect_status 0 "$devcheck" run --require witness -- "$scenario"
    expect_equal "$(grep -c "tool saw a launch" stdout)" 24
}

run_tests
