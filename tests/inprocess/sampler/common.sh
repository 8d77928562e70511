# shellcheck shell=bash disable=SC2034
# For the tests of the library as it ships.
source tests/harness/harness.sh
sampler=$root/src/sampler/libdevcheck_sampler.so
checker=$root/src/checker/libdevcheck.so
recorder=$root/tests/inprocess/sampler/librecorder.so
host=$root/tests/inprocess/sampler/host
export KOKKOS_TOOLS_LIBS="$sampler;$recorder"
prob=KOKKOS_TOOLS_SAMPLER_PROB skip=KOKKOS_TOOLS_SAMPLER_SKIP seed=KOKKOS_TOOLS_RANDOM_SEED
fences=KOKKOS_TOOLS_GLOBALFENCES verbose=KOKKOS_TOOLS_SAMPLER_VERBOSE

# play SETTING... -- WORD...: runs host.c's script, which must reach its end.
play() {
    local settings=()
    while [[ $1 != -- ]]; do settings+=("$1") && shift; done
    expect_status 0 env "${settings[@]}" "$host" "${first_tool:-$sampler}" "${@:2}"
    expect_equal "$(tail -n 1 stdout)" 'done'
    expect_no_text stdout 'errno changed'
}

sampled_labels() { awk '/^begin parallel/ { print $3 }' stdout | paste -sd ' '; }
expect_samples() { expect_equal "$(sampled_labels)" "$1"; }
expect_lines() { expect_equal "$(grep -c -- "$2" "$1" || true)" "$3"; }
expect_silence() { expect_equal "$(cat stderr)" ''; }
