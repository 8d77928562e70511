#!/usr/bin/env bash
# Under the installed Kokkos.
source tests/inprocess/sampler/common.sh
stream=$root/bench/stream
export KOKKOS_PROFILE_LIBRARY=$KOKKOS_TOOLS_LIBS

test_stream_gives_the_run_published_from_perlmutter() {
    expect_status 0 env $seed=2 $prob=1.2 $skip=20 $verbose=1 "$stream"
    expect_equal "$(awk '/calling child-begin/ { print $3 }' stdout | paste -sd ' ')" \
        '220 246 304 403 528 625 642 737 804 849 927 957'
    expect_samples 'scale add copy set set scale triad triad copy copy triad triad'
    expect_text stdout 'a = 15'
}

test_kokkos_provides_the_fence_and_other_events_arrive() {
    expect_status 0 env $skip=99 $fences=on $verbose=2 "$stream"
    expect_lines stdout 'tool-induced fence' 20
    expect_lines stdout '^allocate [^ ]* [abc] ' 3
    expect_silence
}

test_the_list_may_be_a_flag() {
    local list=$KOKKOS_TOOLS_LIBS
    unset KOKKOS_TOOLS_LIBS KOKKOS_PROFILE_LIBRARY
    expect_status 0 env $skip=499 "$stream" --kokkos-tools-library="$list"
    expect_samples 'scale scale'
}

test_the_slowdown_script_compares_every_frequent_label() {
    expect_status 0 env SAMPLER="$sampler" TIMER="$root/bench/libfencing_timer.so" REPEATS=2 PERCENT=10 \
        "$root/bench/slowdown" "$stream" 1000 8
    expect_lines stdout 'x$' 4
    expect_lines stdout '^ *1000 .* of 2  ' 5
}

run_tests
