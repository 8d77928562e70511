#!/usr/bin/env bash
source tests/harness/harness.sh
paired=$root/bench/paired steady=$root/tests/bench/steady

test_it_tells_a_target_that_is_met_from_one_that_is_missed() {
    expect_status 0 "$paired" 2 3 10 base - - "$steady 100" slower base 1.02 "$steady 101"
    grep -q '^slower *101.0 *1.010 *1.010 to 1.010 *base; at most 1.02: met' stdout
    expect_status 1 "$paired" 2 3 10 base - - "$steady 100" slower base 1.02 "$steady 103"
    expect_text stdout MISSED
}

test_a_command_that_fails_gives_no_figure() {
    expect_status 2 "$paired" 2 3 10 base - - "$steady 100" early base - 'echo no GPU' \
        late base - "$steady 100; exit 3"
    expect_equal "$(grep -c 'not measured' stdout)" 2
    expect_text stderr 'no GPU'
}

run_tests
