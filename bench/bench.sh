#!/usr/bin/env bash
# What the loaded libraries cost, against their targets. Exits 1 if one is missed.
source bench/common.sh

usage() {
    cat <<'END'
Usage: bazel run //bench [-- OTHER_SAMPLER.so]

Counts the instructions that the sampler and the checker add to an empty tool for each begin and
end, and watches their memory over 10^8 kernels. Another sampler, if given, is counted beside ours.
//bench:gpu and //bench:threads measure time.

Example: bazel run //bench -- ~/kokkos-tools/lib/libkp_kokkos_sampler.so
END
}

case ${1:-} in -h | --help) usage && exit ;; esac
(($# <= 1)) || stop "expected one other sampler at most; see --help"
other=${1:+$(as_typed "$1")}
command -v valgrind >/dev/null || stop "valgrind is missing (Debian: apt-get install valgrind)"

cd "$scratch"
unset "${!KOKKOS_@}" "${!DEVCHECK_@}"
missed=0

# launch TOOL PAIRS [SETTING...] [WRAPPER...]: runs TOOL, by default in front of the empty one.
# `load` may hold an option of the launcher's.
launch() {
    env KOKKOS_TOOLS_LIBS="$1;$empty" KOKKOS_TOOLS_RANDOM_SEED=2 DEVCHECK_CUPTI=off "${@:3}" \
        "$root/bench/launcher" "$1" "$2" ${load:+"$load"} >log 2>&1 || stop "$1 failed: $(tail -n 5 log)"
}

# instructions TOOL [SETTING...]: for 200,000 pairs. Start-up cancels between the two runs.
instructions() {
    local pairs
    for pairs in 100000 300000; do
        launch "$1" $pairs "${@:2}" valgrind --quiet --tool=callgrind --callgrind-out-file=$pairs
    done
    echo $(($(sed -n 's/^summary: //p' 300000) - $(sed -n 's/^summary: //p' 100000)))
}

per_pair() { awk -v count="$1" 'BEGIN { printf "%.1f", count / 200000 }'; }

# judge VALUE LIMIT: leaves a word in `verdict`.
judge() {
    verdict=met
    (($1 <= $2)) || { verdict=MISSED && missed=1; }
}

# count_row NAME TARGET TOOL [SETTING...]: a target of - stands for none.
count_row() {
    local ours theirs='' verdict='' baseline=$baseline
    [[ -z ${load:-} ]] || baseline=$(instructions "$empty")
    ours=$(instructions "${@:3}")
    [[ $2 == - ]] || judge $((ours - baseline)) $(($2 * 200000))
    if [[ $other && $2 != - && $3 == "$sampler" ]]; then
        theirs=$(instructions "$other" "${@:4}")
        theirs=$(per_pair $((theirs - baseline)))
    fi
    printf '  %-26s %9s %8s  %-7s %s\n' "$1" "$(per_pair $((ours - baseline)))" "$2" "$verdict" "$theirs"
}

# memory_row NAME TOOL [SETTING...]
memory_row() {
    local early late verdict
    launch "$2" 100000000 "${@:3}"
    read -r _ early late < <(grep '^resident ' log)
    judge $((late - early)) 64
    printf '  %-26s %9s %8s  %s\n' "$1" "$early" "$late" "$verdict"
}

baseline=$(instructions "$empty")
echo "Instructions added for each begin and end (the loop and the empty tool take $(per_pair "$baseline"))"
printf '  %-26s %9s %8s  %-7s %s\n' '' devcheck 'at most' '' "${other##*/}"
count_row 'sampler, 1%' 15 "$sampler" KOKKOS_TOOLS_SAMPLER_PROB=1
count_row 'sampler, skip 100' 10 "$sampler" KOKKOS_TOOLS_SAMPLER_SKIP=100
count_row 'sampler, 100%' 60 "$sampler" KOKKOS_TOOLS_SAMPLER_PROB=100
count_row 'sampler, 10%' - "$sampler" KOKKOS_TOOLS_SAMPLER_PROB=10
count_row 'sampler, 1% and a summary' 60 "$sampler" KOKKOS_TOOLS_SAMPLER_PROB=1 DEVCHECK_SAMPLER_SUMMARY=on
count_row 'checker, no witness' 100 "$checker" KOKKOS_TOOLS_LIBS="$checker"
count_row 'the same, before a tool' - "$checker"
load=after=100000 count_row 'after 100,000 instances' 200 "$checker" KOKKOS_TOOLS_LIBS="$checker"
load=instances=100000 count_row 'each on a new instance' - "$checker" KOKKOS_TOOLS_LIBS="$checker"
load=labels=10000 count_row 'findings on 10,000 labels' 400 "$checker" KOKKOS_TOOLS_LIBS="$checker" \
    DEVCHECK_FORBID_DEFAULT_INSTANCE=1

printf '\n%-28s %9s %8s\n' 'Private KiB, after kernels:' '10^5' '10^8'
memory_row 'sampler, 100%' "$sampler" KOKKOS_TOOLS_SAMPLER_PROB=100
memory_row 'sampler, 1% and a summary' "$sampler" KOKKOS_TOOLS_SAMPLER_PROB=1 DEVCHECK_SAMPLER_SUMMARY=on
memory_row 'checker, no witness' "$checker"
exit $missed
