#!/usr/bin/env bash
# The player and the reproducers make the calls that Kokkos makes, as seen by a tool that logs them.
source tests/command/conform/conform.sh

logger=$root/tests/command/conform/logger.so particular=$root/tests/command/conform/particular.so

# log_of MEMBERS: what a replay file with those members gives the logger.
log_of() {
    rm -f log
    replay 0 "$logger" none "$1" --env "LOG=$PWD/log"
    tr '\n' ' ' <log
}

kernel='"calls": [{"call": "begin_parallel_for", "label": "k"}, {"call": "end_parallel_for"}]'
start='init_library request_tool_settings provide_tool_programming_interface'
fence='begin_fence end_fence'

test_start_up_and_fences() {
    local metadata='declare_metadata declare_metadata declare_metadata declare_metadata declare_metadata'
    expect_equal "$(log_of "\"backend\": \"HIP\", $kernel")" \
        "$start parse_args parse_args $metadata $fence $fence begin_parallel_for $fence $fence end_parallel_for finalize_library "
    expect_equal "$(log_of '"asks_for_help": true, "calls": []')" "$start print_help finalize_library "
}

test_a_reproducer_makes_the_same_calls() {
    conform 1 "$logger" --env FAIL_AFTER_ALL=1
    expect_rules '["tool-crash"]'
    expect_json report.json '.findings[0].calls >= 17' true
    conform 1 "$logger" --replay devcheck-conform/tool-crash-1.json --env "LOG=$PWD/played"
    cc -Wall -Werror -pthread devcheck-conform/tool-crash-1.c -o repro -ldl -lrt
    LOG=reproduced expect_status 134 ./repro "$logger"
    diff played reproduced
}

# Each of these tools fails only on something that a second player might get wrong.
test_a_reproducer_gives_the_same_labels_and_fences() {
    local fault
    for fault in metadata freed-label tool-fence; do
        rm -rf devcheck-conform
        expect_only tool-crash "$([[ $fault == freed-label ]] && echo 1 || echo 0)" "$particular" \
            --kokkos 4.6 --env "PLANTED=$fault"
        expect_status 134 ./repro "$particular"
    done
}

test_a_reproducer_keeps_every_byte_of_a_setting() {
    cc -shared -fPIC -w -x c - -o shows.so <<<'char *getenv();
        void kokkosp_init_library() { dprintf(2, "%s", getenv("TEXT")); __builtin_abort(); }'
    local text=$'a "b" \\ ??/ */ \n\t\x7fé\0011'
    conform 1 shows.so --kokkos 4.6 --env "TEXT=$text"
    cc -Wall -Werror -trigraphs -pthread devcheck-conform/tool-crash-1.c -o repro -ldl -lrt
    expect_status 134 ./repro ./shows.so
    expect_equal "$(head -n 2 stderr | head -c "$(printf %s "$text" | wc -c)")" "$text"
}

run_tests
