#!/usr/bin/env bash
runtime=openmp title='OpenMP target' variables=(OMP_TOOL_LIBRARIES)
# shellcheck source=tests/offload/offload.sh
. tests/offload/offload.sh

# expect_both_see SIGHTINGS VARIABLE...
expect_both_see() {
    expect_status 0 env OMP_TOOL_LIBRARIES="/absent.so:$users_tool" "${@:2}" \
        "$devcheck" run --require witness --json report.json -- "$scenario" --kokkos-device-id=2
    expect_json report.json '[.launches, .outside]' '[6,0]'
    expect_equal "$(grep -c "tool saw device 2" stdout || true)" "$1"
}

test_the_users_tool_keeps_working_with_either_form_of_callback() {
    expect_both_see 6
    expect_text stdout "tool has ended"
    expect_both_see 6 USE_EMI=1
}

test_a_tool_that_declines_hears_no_more() {
    expect_both_see 0 DECLINE=1 USE_EMI=1
    expect_no_text stdout "tool has ended"
}

test_a_tool_that_takes_our_place_leaves_the_rules_unchecked() {
    expect_status 3 "$devcheck" run --require witness -- env LD_PRELOAD="$users_tool" "$scenario"
    expect_text stderr 'did not start the checker as its tool'
}

run_tests
