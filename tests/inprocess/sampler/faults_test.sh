#!/usr/bin/env bash
# Whatever fails, the program ends well, the child's events pair, and no loss goes unsaid.
source tests/inprocess/sampler/common.sh
source tests/faults/faults.sh

depth=1

trial() {
    rm -f summary.json
    play "${faulty[@]}" $prob=100 $verbose=$((depth == 1)) $fences=on DEVCHECK_SAMPLER_SUMMARY=on \
        DEVCHECK_SAMPLER_JSON=summary.json -- loop=1 nest="$depth" "$(printf '%9000s:' long)"
    local begins
    begins=$(grep -c '^begin' stdout || true)
    expect_lines stdout '^end' "$begins"
    [[ ! -s summary.json ]] || cat summary.json >>summaries
    if [[ $begins != $((depth + 6)) || ! -s summary.json ]] || ! grep -q '^warning\|nested$' stderr; then
        grep '^devcheck: ' stderr | grep -qv ' sampled ' || fail 'something was lost without a word'
    fi
}

try_each() {
    each_fault "$1" trial
    expect_status 0 jq -cs 'map(.format) | unique' summaries
    expect_equal "$(<stdout)" '[1]'
}

test_each_allocation() { depth=257 try_each allocation; }
test_each_open() { try_each open; }
test_each_write() { try_each write; }

test_a_closed_pipe_for_messages() {
    mkfifo pipe
    # shellcheck disable=SC2094 # a writer can open it only while there is a reader
    exec 3<>pipe 4>pipe 3<&-
    env $skip=-1 DEVCHECK_SAMPLER_SUMMARY=on "$host" "$sampler" 5 >stdout 2>&4
    expect_text stdout 'done'
}

run_tests
