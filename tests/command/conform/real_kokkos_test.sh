#!/usr/bin/env bash
# The player starts and ends a tool as the installed Kokkos does, whose version is $1.
source tests/command/conform/conform.sh

logger=$root/tests/command/conform/logger.so
release=$(($1 / 10000)).$(($1 / 100 % 100)).$(($1 % 100))

# Up to the first call that the program itself causes, and the last call.
outline() {
    uniq "$1" | sed '/allocate_data\|begin_\|finalize/,$d' | grep -v '_type$'
    grep -c parse_args "$1"
    tail -n 1 "$1"
}

test_start_up_and_finalisation() {
    LOG=real KOKKOS_PROFILE_LIBRARY=$logger expect_status 0 "$root/examples/heat/heat" 1
    echo "{\"format\": 1, \"kokkos\": \"$release\", \"calls\": []}" >empty.json
    conform 0 "$logger" --replay empty.json --env "LOG=$PWD/played"
    expect_text played declare_metadata
    diff <(outline real) <(outline played)
}

run_tests
