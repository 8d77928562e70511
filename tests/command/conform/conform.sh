# shellcheck shell=bash disable=SC2154 # root
# What the tests of `devcheck conform` share.
source tests/harness/harness.sh
export TMPDIR=$TEST_TMPDIR
devcheck=$root/src/cli/devcheck
# shellcheck disable=SC2034 # for the tests
planted=$root/tests/command/conform/planted.so chain=$root/tests/command/conform/planted_chain.so

# conform STATUS WORD...: leaves the verdict in report.json.
conform() { expect_status "$1" "$devcheck" conform --json report.json "${@:2}"; }

expect_rules() { expect_json report.json '[.findings[].rule]' "$1"; }

# expect_only RULE CALLS TOOL WORD...: the full run gives one finding, shrunk to CALLS calls, and
# its replay file gives it again. Builds the reproducer.
expect_only() {
    conform 1 "${@:3}"
    expect_json report.json '[.findings[] | [.rule, .calls]]' "[[\"$1\",$2]]"
    cp stdout found
    conform 1 "$3" --replay "devcheck-conform/$1-1.json" --timeout 1
    expect_rules "[\"$1\"]"
    cc -Wall -Werror -pthread "devcheck-conform/$1-1.c" -o repro -ldl -lrt
}

# replay STATUS TOOL FAULT MEMBERS: plays a replay file with those JSON members.
replay() {
    echo "{\"format\": 1, \"kokkos\": \"4.6\", $4}" >replay.json
    conform "$1" "$2" --env "PLANTED=$3" --replay replay.json "${@:5}"
}
