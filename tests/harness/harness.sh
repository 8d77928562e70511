# shellcheck shell=bash
# For tests of programs. Source this, define functions named test_*, and end with run_tests.
# Each runs under `set -e` in a subshell and a directory of its own; `$root/PATH` is a data file.
set -uo pipefail
# shellcheck disable=SC2034 # for the tests
root=$PWD

fail() {
    printf 'FAILED: %s\n' "$*"
    local stream
    for stream in stdout stderr; do
        [[ ! -s $stream ]] || printf -- '--- %s\n%s\n' "$stream" "$(head -c 4000 "$stream")"
    done
    exit 1
}

# expect_status STATUS COMMAND...: leaves what it printed in the files stdout and stderr.
expect_status() {
    local status=0
    "${@:2}" >stdout 2>stderr || status=$?
    [[ $status == "$1" ]] || fail "exit status $status, not $1: ${*:2}"
}

expect_equal() { [[ $1 == "$2" ]] || fail "got '$1', expected '$2'"; }

# expect_text FILE TEXT, and its opposite.
expect_text() { grep -qF -- "$2" "$1" || fail "$1 lacks '$2'"; }
expect_no_text() {
    if [[ ! -e $1 ]] || grep -qF -- "$2" "$1"; then fail "$1 is missing or has '$2'"; fi
}

# expect_json FILE FILTER VALUE: jq's compact output is VALUE.
expect_json() {
    local got
    got=$(jq -c "$2" "$1") || fail "$1 is not JSON"
    [[ $got == "$3" ]] || fail "$2 of $1 is $got, expected $3"
}

run_tests() {
    local name status count=0 failures=0 cases=''
    for name in $(compgen -A function test_); do
        [[ $name == *"${TESTBRIDGE_TEST_ONLY:-}"* ]] || continue
        mkdir -p "$TEST_TMPDIR/$name"
        (
            set -eE
            trap 'fail "line $LINENO: $BASH_COMMAND"' ERR
            cd "$TEST_TMPDIR/$name"
            "$name"
        )
        status=$?
        count=$((count + 1))
        if ((status == 0)); then
            echo "ok      $name"
            cases+="<testcase name=\"$name\"/>"$'\n'
        else
            echo "not ok  $name"
            failures=$((failures + 1))
            cases+="<testcase name=\"$name\"><failure/></testcase>"$'\n'
            [[ -z ${TESTBRIDGE_TEST_RUNNER_FAIL_FAST:-} ]] || break
        fi
    done
    printf '<testsuites><testsuite name="%s" tests="%d" failures="%d">\n%s</testsuite></testsuites>\n' \
        "$TEST_TARGET" "$count" "$failures" "$cases" >"$XML_OUTPUT_FILE"
    ((count > 0 && failures == 0))
}
