# shellcheck shell=bash disable=SC2154
# Source this after the harness.

faulty=()

# each_fault KIND TRIAL: calls TRIAL with the 1st call of that kind failing, then the 2nd, and so on
# until there is none left to fail. KIND is allocation, open, write or kill. TRIAL puts
# `env "${faulty[@]}"` before the program, and judges only `if fault_fired`.
each_fault() {
    local at
    for ((at = 1; ; at++)); do
        # shellcheck disable=SC2034 # for TRIAL
        faulty=("LD_PRELOAD=$root/tests/faults/libfaults.so" "FAULT_KIND=$1" "FAULT_AT=$at"
            "FAULT_FIRED=$PWD/fired")
        rm -f fired
        "$2"
        fault_fired || break
    done
    ((at > 1)) || fail "no $1 was made, so none was failed"
    echo "failed $((at - 1)) of kind $1 in turn"
}

fault_fired() { [[ -e fired ]]; }
