#!/usr/bin/env bash
# How near the sampler's estimates by the GPU's clock come to a record of every kernel.
source bench/common.sh

usage() {
    cat <<'END'
Usage: bazel run //bench:accuracy -- PROGRAM [ARGUMENT...]

Runs a one-process Kokkos program once with CUPTI recording every kernel, and then with the sampler
on the GPU's clock. Prints each label's error, and how often the 95% interval held the truth.

  REPEATS   sampled runs, each with its own seed (10)
  PERCENT   the share that is sampled (1)

Example: bazel build //bench:launches && bazel run //bench:accuracy -- bazel-bin/bench/launches 0:30000 11000:30000
END
}

case ${1:-} in
-h | --help) usage && exit ;;
'') usage >&2 && exit 2 ;;
esac
program=("$@")
cd "${BUILD_WORKING_DIRECTORY:-.}"

# measure TOOL SETTING...
measure() {
    env KOKKOS_TOOLS_LIBS="$1" KOKKOS_PROFILE_LIBRARY="$1" "${@:2}" "${program[@]}" >"$scratch/log" 2>&1 ||
        stop "'${program[0]}' failed: $(tail -n 5 "$scratch/log")"
}

measure "$peer" GPU_TIMES="$scratch/truth"
[[ -s $scratch/truth ]] || stop "'${program[0]}' launched no Kokkos kernel"
for ((seed = 1; seed <= ${REPEATS:-10}; seed++)); do
    measure "$sampler" KOKKOS_TOOLS_SAMPLER_PROB="${PERCENT:-1}" KOKKOS_TOOLS_RANDOM_SEED=$seed \
        DEVCHECK_SAMPLER_CLOCK=gpu DEVCHECK_SAMPLER_JSON="$scratch/$seed.json"
    grep -q '"clock": "gpu"' "$scratch/$seed.json" || stop "no GPU clock: $(grep why_host "$scratch/$seed.json")"
done

# The summary has one label on each line, so awk is enough to read it on a bare compute node.
cd "$scratch"
awk -F '\t' '
function number(key) { return match($0, "\"" key "\": [0-9]+") ? substr($0, RSTART + length(key) + 4) + 0 : -1 }
FILENAME == "truth" { order[++labels] = $3; calls[$3] = $1; truth[$3] = $2 }
/^  \{"label": "/ && number("low_ns") >= 0 {
    label = $0; sub(/^  \{"label": "/, "", label); sub(/", "calls".*/, "", label)
    if (!truth[label]) next
    error = 100 * (number("total_ns") / truth[label] - 1)
    runs[label]++; errors[label] += error
    if (error ^ 2 > worst[label] ^ 2) worst[label] = error
    widths[label] += 50 * (number("high_ns") - number("low_ns")) / truth[label]
    inside[label] += number("low_ns") <= truth[label] && truth[label] <= number("high_ns")
}
END {
    printf "%9s %11s %11s %8s %11s %12s  %s\n", "calls", "us a call", "mean error", "worst", "half-width", "in interval", "label"
    for (i = 1; i <= labels; i++) {
        label = order[i]; n = runs[label]
        if (n) printf "%9d %11.3f %10.2f%% %7.2f%% %10.2f%% %12s  %.60s\n", calls[label], truth[label] / calls[label] / 1000,
            errors[label] / n, worst[label], widths[label] / n, inside[label] " of " n, label
        else rare++
    }
    if (rare) printf "%d more labels had too few samples for an interval.\n", rare
}' truth ./*.json
