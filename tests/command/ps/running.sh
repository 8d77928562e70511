# shellcheck shell=bash
# For tests that look at a program while it holds its GPU.

# shellcheck disable=SC2034 # for the tests
stop_itself=--signal=$(kill -l STOP)

is_stopped() { grep -qs '^State:.T' "/proc/$1/status"; }

# wait_until_stopped PID: for a minute at most.
wait_until_stopped() {
    local deadline=$((SECONDS + 60))
    until is_stopped "$1"; do
        [[ -d /proc/$1 && $SECONDS -lt $deadline ]] || fail "process $1 did not stop"
        sleep 0.05
    done
}
