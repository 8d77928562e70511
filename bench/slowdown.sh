#!/usr/bin/env bash
# What sampling saves on a real program, and what it costs in accuracy.
set -euo pipefail

usage() {
    cat <<'END'
Usage: bazel run //bench:slowdown -- PROGRAM [ARGUMENT...]

Runs a one-process Kokkos program with no timer, under a timer that fences every kernel, and with
that timer behind the sampler. Prints each slowdown, from Kokkos's start-up to its finalisation,
and the sampler's estimate of each label's time beside the timer's full measurement. "Scaled" is
the timer's own mean behind the sampler, times the calls: where that is off as well, the sampled
kernels really ran at another speed.

  REPEATS   how often the runs take turns; medians are shown (5)
  PERCENT   the share that is sampled (1)
  SAMPLER, TIMER   the two libraries, when this is not run through Bazel

Example: bazel build //bench:stream && bazel run //bench:slowdown -- bazel-bin/bench/stream 20000 65536
END
}

case ${1:-} in
-h | --help) usage && exit ;;
'') usage >&2 && exit 2 ;;
esac
sampler=${SAMPLER:-$PWD/src/sampler/libdevcheck_sampler.so}
timer=${TIMER:-$PWD/bench/libfencing_timer.so}
repeats=${REPEATS:-5} percent=${PERCENT:-1} program=("$@")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "${BUILD_WORKING_DIRECTORY:-.}"
unset "${!KOKKOS_TOOLS_@}" "${!DEVCHECK_SAMPLER_@}"

# measure NAME TOOLS [SETTING...]: adds the timer's lines to the file NAME. Both spellings of the
# list are set, since releases differ in which they read.
measure() {
    env KOKKOS_TOOLS_LIBS="$2" KOKKOS_PROFILE_LIBRARY="$2" FENCING_TIMER_OUT="$scratch/$1" "${@:3}" \
        "${program[@]}" >"$scratch/log" 2>&1 && [[ -s $scratch/$1 ]] && return
    echo "slowdown: '${program[0]}' failed, or is no Kokkos program that loads tools:" >&2
    tail -n 5 "$scratch/log" >&2
    exit 4
}

for ((turn = 1; turn <= repeats; turn++)); do
    sampling=(KOKKOS_TOOLS_SAMPLER_PROB="$percent" KOKKOS_TOOLS_GLOBALFENCES=on KOKKOS_TOOLS_RANDOM_SEED="$turn")
    measure bare "$timer" FENCING_TIMER_SPAN_ONLY=1
    measure full "$timer"
    measure sampled "$sampler;$timer" "${sampling[@]}"
    measure summarised "$sampler;$timer" "${sampling[@]}" DEVCHECK_SAMPLER_JSON="$scratch/$turn.json"
done

# The summary has one label on each line, so awk is enough to read it on a bare compute node.
cd "$scratch"
LC_ALL=C awk -F '\t' -v percent="$percent" -v repeats="$repeats" '
function add(list, value) { values[list, ++sizes[list]] = value + 0 }
function median(list,    i, j, n, swap) {
    n = sizes[list]
    for (i = 2; i <= n; i++)
        for (j = i; j > 1 && values[list, j - 1] > values[list, j]; j--) {
            swap = values[list, j]; values[list, j] = values[list, j - 1]; values[list, j - 1] = swap
        }
    return (values[list, int((n + 1) / 2)] + values[list, int(n / 2) + 1]) / 2
}
function number(key) { return match($0, "\"" key "\": [0-9]+") ? substr($0, RSTART + length(key) + 4) + 0 : -1 }
function span_row(name, list,    middle) {
    middle = median(list)
    printf "%-38s %9.4f %9.4f %9.4f %8.2fx\n", name, middle / 1e9, values[list, 1] / 1e9,
        values[list, sizes[list]] / 1e9, middle / median("bare")
}
$1 == "span" { add(FILENAME, $2) }
$1 == "kernel" && FILENAME == "full" { if (!($4 in calls)) order[++labels] = $4; calls[$4] = $2; add("full " $4, $3) }
$1 == "kernel" && FILENAME == "sampled" && $4 in calls { add("scaled " $4, $3 / $2 * calls[$4]) }
/^  \{"label": "/ && number("low_ns") >= 0 {
    label = $0; sub(/^  \{"label": "/, "", label); sub(/", "calls".*/, "", label)
    if (!(label in calls)) next
    truth = median("full " label)
    add("estimate " label, number("total_ns"))
    add("error " label, 100 * sqrt((number("total_ns") / truth - 1) ^ 2))
    inside[label] += number("low_ns") <= truth && truth <= number("high_ns")
}
END {
    printf "%-38s %9s %9s %9s %9s\n", "Seconds over " repeats " runs", "median", "least", "most", "slowdown"
    span_row("no timer", "bare")
    span_row("fencing timer alone", "full")
    span_row("behind the sampler at " percent "%", "sampled")
    span_row("the same, with a summary", "summarised")
    printf "\n%9s %11s %10s %12s %7s %7s %12s  %s\n", "calls", "measured ms", "scaled ms", "estimated ms",
        "error", "worst", "in interval", "label"
    for (i = 1; i <= labels; i++) {
        label = order[i]; n = sizes["error " label]
        if (!n) { rare++; continue }
        error = median("error " label)
        printf "%9d %11.2f %10.2f %12.2f %6.1f%% %6.1f%% %12s  %s\n", calls[label], median("full " label) / 1e6,
            median("scaled " label) / 1e6, median("estimate " label) / 1e6, error, values["error " label, n],
            inside[label] " of " n, label
    }
    if (rare) printf "%d more labels had too few samples for an interval.\n", rare
}' bare full sampled summarised ./*.json
