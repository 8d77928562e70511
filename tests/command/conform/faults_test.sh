#!/usr/bin/env bash
# The other ways of breaking each rule, one short scenario each.
source tests/command/conform/conform.sh

mark='"calls": [{"call": "profile_event", "label": "m"}]'
kernels='"repeats": 99, "watch": "forwarding", "calls": [
    {"call": "begin_parallel_reduce", "pair": 1, "label": "k"}, {"call": "end_parallel_reduce", "pair": 1},
    {"call": "begin_parallel_scan", "pair": 2, "label": "k"}, {"call": "end_parallel_scan", "pair": 2}]'

# expect_fault TOOL MEMBERS FAULT RULE TEXT
expect_fault() {
    replay 1 "$1" "$3" "$2" --timeout 1
    expect_rules "[\"$4\"]"
    expect_text stdout "$5"
}

test_sound_tools_pass_these() {
    replay 0 "$planted" none "$mark"
    replay 0 "$chain" none "$kernels" --require chain-drops-event,chain-unpaired
    replay 0 "$planted" slow "$mark"
}

test_a_required_rule_of_another_command_is_no_pass() {
    replay 3 "$planted" none "$mark" --require gpu-shared
    expect_json report.json '.unchecked[-1].rule' '"gpu-shared"'
}

test_the_harness_outlives_the_tool() {
    expect_fault "$planted" "$mark" null tool-crash 'SIGSEGV in profile_event, at offset 0x'
    expect_fault "$planted" "$mark" exit tool-crash 'ends the program with status 0 in profile_event'
    expect_fault "$planted" "$mark" spin tool-hang 'stuck in profile_event, busy'
    expect_fault "$planted" "$mark" flood tool-hang 'writes more than 64 MiB in profile_event'
    expect_equal "$(find "$TMPDIR" -name 'devcheck-conform-*')" ''
}

test_memory_is_limited() {
    replay 1 "$planted" hoard "$mark" --timeout 60
    expect_rules '["tool-leak"]'
    expect_text stdout 'takes more than 1024 MiB'
}

test_a_leak_in_any_kind_of_event() {
    local callback
    for callback in allocate_data create_profile_section dual_view_modify request_values; do
        cc -shared -fPIC -w -x c - -o leaks.so <<<"void *kept; void kokkosp_$callback() { kept = __builtin_malloc(8); }"
        conform 1 leaks.so --kokkos 4.6
        expect_rules '["tool-leak"]'
    done
}

test_a_directory_that_cannot_be_written() {
    expect_only tool-crash 0 "$planted" --kokkos 4.6 --env PLANTED=must-write
    expect_text found 'the working directory cannot be written'
    expect_status 134 ./repro "$planted"
}

test_each_part_of_the_host() {
    expect_fault "$planted" "$mark" locale tool-changes-host locale
    expect_fault "$planted" "$mark" handler tool-changes-host 'signal handlers'
    expect_fault "$planted" "$mark" directory tool-changes-host 'working directory'
}

test_each_fault_of_a_chain() {
    expect_fault "$chain" "$kernels" no-scan chain-drops-event 'never begin_parallel_scan'
    expect_fault "$chain" "$kernels" no-end chain-unpaired 'but not its end_parallel_reduce'
    expect_fault "$chain" "$kernels" other-kind chain-unpaired 'as the end of another kind'
    replay 1 "$chain" no-begin "$kernels"
    expect_text stdout 'whose begin it did not get'
}

test_a_setting_of_the_tool_is_tried() {
    cc -shared -fPIC -x c - -o divides.so <<'C'
#include <stdlib.h>
static volatile int period = 1;
void kokkosp_init_library(void)
{
    const char *skip = getenv("KOKKOS_SKIP");
    if (skip && !*skip)
        exit(1);
    period = skip ? atoi(skip) + 1 : 1;
}
void kokkosp_end_parallel_for(void) { if (period == 0) abort(); }
C
    conform 1 divides.so --kokkos 4.6
    expect_rules '["tool-crash"]'
    expect_text stdout '- KOKKOS_SKIP=-1'
    cc -pthread devcheck-conform/tool-crash-1.c -o repro -ldl -lrt
    expect_status 134 ./repro ./divides.so
}

test_a_stack_overflow_reproduces() {
    cc -shared -fPIC -x c - -o recurses.so <<'C'
static void walk(const char *label) { volatile char room[256] = {0}; if (*label) walk(label + 1); }
void kokkosp_profile_event(const char *label) { walk(label); }
C
    expect_only tool-crash 1 ./recurses.so --kokkos 4.6
    expect_text found 'dies of a stack overflow in profile_event'
    expect_status 139 ./repro ./recurses.so
}

test_an_interruption_leaves_nothing_behind() {
    echo "{\"format\": 1, \"kokkos\": \"4.6\", $mark}" >replay.json
    mkdir scratch
    TMPDIR=$PWD/scratch "$devcheck" conform "$planted" --env PLANTED=spin --replay replay.json \
        --timeout 600 &
    until compgen -G 'scratch/*/*' >/dev/null; do sleep 0.05; done
    kill $!
    local status=0
    wait $! || status=$?
    expect_equal "$status $(ls scratch)" '143 '
}

test_two_crashes_that_differ_only_in_their_call_are_two_findings() {
    cc -shared -fPIC -w -x c - -o twice.so <<'C'
void kokkosp_profile_event() { __builtin_abort(); }
void kokkosp_dual_view_sync() { __builtin_abort(); }
C
    conform 1 twice.so --kokkos 4.6
    expect_json report.json '[.findings[] | [.rule, .calls]]' '[["tool-crash",1],["tool-crash",1]]'
}

test_a_wrong_device_is_found_after_many_lines_that_name_another() {
    cc -shared -fPIC -w -x c - -o chatty.so <<'C'
void kokkosp_init_library() { for (int i = 0; i < 100; i++) puts("a counter of device 9"); }
void kokkosp_begin_parallel_for(char *label, unsigned id) { printf("on device %u\n", id); }
C
    conform 1 chatty.so --kokkos 4.6
    expect_rules '["tool-misdecodes"]'
}

test_a_tool_may_write_nearly_as_much_as_the_limit() {
    cc -shared -fPIC -w -x c - -o writes.so <<'C'
void kokkosp_profile_event() { ftruncate(creat("big", 0600), 63l << 20); }
C
    replay 0 writes.so none "$mark"
}

run_tests
