#!/usr/bin/env bash
# Each rule has a planted fault that fails it and no other; the reproducer shows that fault, and
# does not show it once the fault is mended.
source tests/command/conform/conform.sh

# The reproducer sets PLANTED, which this renames.
build_mended() {
    sed 's/"PLANTED=/"MENDED=/' devcheck-conform/*.c | cc -pthread -x c - -o mended -ldl -lrt
}

test_crash() {
    expect_only tool-crash 0 "$planted" --env PLANTED=depth
    expect_text found 'SIGABRT in push_profile_region'
    expect_text found 'nested 513 deep'
    expect_status 134 ./repro "$planted"
    build_mended
    expect_status 0 ./mended "$planted"
}

test_hang() {
    expect_only tool-hang 2 "$planted" --env PLANTED=deadlock --timeout 1
    expect_text found 'stuck in begin_fence, asleep'
    expect_text found 'in space OpenACCSpace'
    expect_status 124 timeout 1 ./repro "$planted"
    build_mended
    expect_status 0 ./mended "$planted"
}

test_exports() {
    conform 1 "$root/tests/command/conform/misspelt.so"
    expect_rules '["tool-exports"]'
    expect_text stdout 'kokkosp_end_paralel_scan instead of kokkosp_end_parallel_scan'
}

test_leak() {
    expect_only tool-leak 2 "$planted" --env PLANTED=leak
    expect_text found begin_parallel_reduce
    expect_status 1 ./repro "$planted"
    build_mended
    expect_status 0 ./mended "$planted"
    conform 0 "$planted" --replay devcheck-conform/tool-leak-1.json --allow tool-leak
    expect_json report.json '[.allowed[].rule]' '["tool-leak"]'
}

test_race_of_a_counter() {
    expect_only tool-race 4 "$planted" --env PLANTED=counter
    expect_text found 'an id that it has given before'
    expect_status 1 ./repro "$planted"
    expect_text stderr 'was given twice'
}

test_race_of_a_stack() {
    expect_only tool-race 4 "$planted" --env PLANTED=stack
    expect_text found '3. thread 0: end_parallel_reduce, for call 1'
    expect_status 134 ./repro "$planted"
}

test_changes_host() {
    expect_only tool-changes-host 1 "$planted" --args '--fault rand'
    expect_text found 'rand()'
    expect_status 1 ./repro "$planted"
    expect_text stderr 'rand() state'
}

test_misdecodes() {
    expect_only tool-misdecodes 2 "$planted" --env PLANTED=raw-id
    expect_text found 'prints device 33947649 for a kernel on Cuda device 3'
    expect_status 0 ./repro "$planted"
    expect_text stdout 'device 33947649'
}

test_bad_output() {
    expect_only tool-bad-output 2 "$planted" --env PLANTED=json
    expect_status 0 ./repro "$planted"
    if jq . planted.json >/dev/null 2>&1; then fail 'planted.json parses'; fi
}

test_chain_drops_event() {
    expect_only chain-drops-event 0 "$chain" --env PLANTED=no-settings
    expect_text found 'never gets request_tool_settings'
    cc -Wall -Werror -shared -fPIC -DCHILD devcheck-conform/*.c -o child.so
    expect_status 0 ./repro "$chain"
    expect_text stdout 'child: init_library'
    expect_no_text stdout 'child: request_tool_settings'
}

test_chain_unpaired() {
    expect_only chain-unpaired 2 "$chain" --env PLANTED=narrow-id
    cc -Wall -Werror -shared -fPIC -DCHILD devcheck-conform/*.c -o child.so
    expect_status 0 ./repro "$chain"
    grep -q 'begin_parallel_reduce, id 0xc41d0001' stdout
    grep -q 'end_parallel_reduce, id 0x.$' stdout
}

run_tests
