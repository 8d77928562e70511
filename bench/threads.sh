#!/usr/bin/env bash
# `bazel run //bench:threads [-- THREADS [ROUNDS]]`: a kernel's CPU time when threads launch at once
# on instances of their own, against one thread. The empty tool shows what the machine itself does.
source bench/common.sh
threads=${1:-16}
((threads <= $(nproc))) || stop "$threads threads need as many cores, and there are $(nproc)"
cd "$scratch"

rows=()
# add NAME AT_MOST TOOL SETTINGS
add() {
    local command
    printf -v command '%s %s %q %q 0' "$(tools "$3")" "$4" "$root/bench/launcher" "$3"
    rows+=("$1, 1 thread" - - "$command" "$1, $threads threads" "$1, 1 thread" "$2" "$command threads=$threads")
}
add 'empty tool' - "$empty" ''
add checker 1.2 "$checker" DEVCHECK_WITNESS=off
add 'sampler, summary' - "$sampler" 'KOKKOS_TOOLS_SAMPLER_PROB=1 DEVCHECK_SAMPLER_SUMMARY=on'
"$root/bench/paired" "${2:-8}" 7 500000 "${rows[@]}"
