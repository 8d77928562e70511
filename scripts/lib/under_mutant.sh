#!/usr/bin/env bash
# under_mutant.sh LIMITS TEST...: Bazel runs each test of mutate_source.sh through this. It holds the
# test to its row of LIMITS, then prints the CPU time taken and the marks of tools/mutate/probes.c.
cpu=unlimited wall=0
while read -r label its_cpu its_wall; do
    [[ $label != "$TEST_TARGET" ]] || cpu=$its_cpu wall=$its_wall
done <"$1"
ulimit -c 0 -t "$cpu"
echo 1000 >/proc/self/oom_score_adj
mkdir /dev/shm/reached
TIMEFORMAT=$'\nmutate: took %3U %3S %0R'
time timeout --foreground --signal=KILL "$wall" "${@:2}"
status=$?
((wall == 0 || SECONDS < wall)) || echo 'mutate: overran'
find /dev/shm/reached -mindepth 1 -printf 'mutate: reached %f\n'
exit $status
