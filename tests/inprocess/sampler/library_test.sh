#!/usr/bin/env bash
source tests/inprocess/sampler/common.sh

test_it_samples_what_kokkos_tools_does() {
    play $seed=2 -- 100
    expect_samples '3 8 14 30 43 59'
    expect_silence
    play $skip=5 -- 15
    expect_samples '6 12'
    play KOKKOS_TOOLS_SEED=2 KOKKOS_TOOLS_SAMPLER_PROBABILITY=51.6 -- 15
    expect_samples '3 4 5 6 8 12 13 14'
    play DEVCHECK_SAMPLER_GENERATOR=macOS $seed=1697163991 $prob=1 -- 1004
    expect_samples '12 267 362 468 503 579 657 925'
}

test_it_and_the_program_keep_their_own_random_numbers() {
    play $seed=2 -- rand 10 rand 40 rand 50
    expect_samples '3 8 14 30 43 59'
    expect_equal "$(grep ^rand stdout | paste -sd ' ')" 'rand 383100999 rand 858300821 rand 357768173'
}

test_the_child_hears_all_else_and_gets_its_ids_back() {
    play $skip=1 -- 2 reduce reduce others
    diff - stdout <<'END'
init 1 20211015
interface 1 with a fence
begin parallel_for 2 0x2060001
end parallel_for 0xf000000000000000
begin parallel_reduce sum 0x2060001
end parallel_reduce 0xf000000000000001
region solve
allocate Cuda grid 4096
begin fence halo 0x2060001
end fence 0xf000000000000002
finalize
done
END
}

test_verbose_lines_and_fences_surround_a_sample() {
    play $skip=2 $fences=true $verbose=2 -- reduce 4
    expect_text stdout 'KokkosP: Loading child library of sampler..'
    expect_text stdout 'KokkosP: begin-parallel-scan:     no'
    expect_text stdout 'KokkosP: Sampling rate set to: 2'
    diff - <(sed '1,/^interface/d; /^finalize/,$d' stdout) <<'END'
KokkosP: sample 4 calling child-begin function...
fence 0x2060001
KokkosP: Sampler utility sucessfully invoked tool-induced fence on device 3.
begin parallel_for 3 0x2060001
KokkosP: sample 4 finished with child-begin function.
KokkosP: sample 4 calling child-end function...
fence 0x2060001
KokkosP: Sampler utility sucessfully invoked tool-induced fence on device 3.
end parallel_for 0xf000000000000000
KokkosP: sample 4 finished with child-end function.
END
}

test_only_samples_are_fenced() {
    play $skip=99 $fences=on RECORDER_WANTS_FENCES=1 -- 1000
    expect_lines stdout '^fence' 20
    expect_no_text stdout 'fencing every kernel'
    expect_silence
}

test_a_child_that_wants_fences_is_warned_about_unless_they_were_declined() {
    play $prob=100 RECORDER_WANTS_FENCES=1 -- 10
    expect_lines stderr 'GPU timings measure only the launch' 1
    expect_lines stdout '^fenc' 0
    play $prob=100 RECORDER_WANTS_FENCES=1 $fences=off -- 10
    expect_silence
}

test_a_kokkos_without_a_fence_is_no_disaster() {
    play $skip=0 $fences=1 -- old 3
    expect_samples '1 2 3'
    expect_lines stderr 'no way to fence' 1
}

test_values_as_people_type_them() {
    play $seed=2 $prob=1.5 -- 2000
    local expected text
    expected=$(sampled_labels)
    for text in 1,5 1.5% ' 1,5 % ' $'1.5\r' 15e-1; do
        play "$seed= 2 " "$prob=$text" -- 2000
        expect_samples "$expected"
        expect_silence
    done
}

expect_complaint() {
    play $seed=2 "${@:2}" -- 100
    expect_equal "$(cat stderr)" "devcheck: $1"
}

test_an_unusable_value_gets_one_line() {
    expect_complaint "$skip='-1' is not a whole number from 0 to 2147483647; sampling 10% of kernels" $skip=-1
    expect_samples '3 8 14 30 43 59'
    expect_complaint "$prob='150' is not a percentage from 0 to 100; sampling 100% of kernels" $prob=150
    expect_complaint "$prob='' is not a percentage from 0 to 100; sampling 1 kernel in 50 of each kind" $prob= $skip=49
    expect_samples '50 100'
    expect_complaint "$fences='\\x1b[2J\\n' is not on or off; using off" $fences=$'\e[2J\n'
    expect_complaint "$verbose='loud' is not 0, 1 or 2; using 0" $verbose=loud
    expect_complaint "DEVCHECK_SAMPLER_GENERATOR='musl' is not glibc or macos; using glibc" DEVCHECK_SAMPLER_GENERATOR=musl
    expect_complaint "$seed='abc' is not a whole number from 0 to 2147483647; using the seed 4" $seed=abc KOKKOS_TOOLS_SEED=4
}

test_without_a_seed_processes_differ_and_can_be_replayed() {
    local used first
    play $verbose=1 -- 1000
    first=$(sampled_labels)
    used=$(sed -n 's/.*using seed \([0-9]*\) .*/\1/p' stdout)
    play -- 1000
    [[ $(sampled_labels) != "$first" ]] || fail 'two processes took the same samples'
    play "$seed=$used" -- 1000
    expect_samples "$first"
}

test_kernels_nest_deeply() {
    play $prob=100 -- nest=10000
    expect_equal "$(grep '^end' stdout | sort -u | wc -l)" 10000
    grep '^end' stdout | sort -rc
}

test_the_list_may_come_from_the_older_variable_or_a_flag() {
    unset KOKKOS_TOOLS_LIBS
    play $skip=1 KOKKOS_PROFILE_LIBRARY="$sampler;$recorder" -- 4
    expect_samples '2 4'
    play $skip=1 -- 4 "--kokkos-tools-libs=$sampler;$recorder"
    expect_samples '2 4'
}

test_two_copies_each_sample() {
    cp "$sampler" second.so
    play $skip=1 KOKKOS_TOOLS_LIBS="$sampler;$PWD/second.so;$recorder" -- 8
    expect_samples '4 8'
}

test_it_runs_before_or_behind_the_checker() {
    play $skip=1 KOKKOS_TOOLS_LIBS="$sampler;$checker;$recorder" -- 4
    expect_samples '2 4'
    expect_no_text stderr unpaired
    first_tool=$checker play $skip=1 KOKKOS_TOOLS_LIBS="$checker;$sampler;$recorder" -- 4
    expect_samples '2 4'
    expect_no_text stderr unpaired
}

test_the_program_goes_on_without_a_child() {
    play $skip=0 KOKKOS_TOOLS_LIBS="$sampler;$PWD/absent.so" -- 4
    expect_text stderr absent.so
    play $skip=0 KOKKOS_TOOLS_LIBS="$sampler" -- 4
    expect_lines stderr 'no tool to pass samples to' 1
}

# Other libraries may have used up the static thread-local storage.
test_it_needs_only_libc_and_no_thread_storage() {
    expect_equal "$(readelf -d "$sampler" | awk '/NEEDED/ && !/\[(lib(c|dl|pthread)\.so|ld-)/')" ''
    expect_equal "$(nm -D -g --defined-only "$sampler" | grep -vc ' kokkosp_' || true)" 0
    expect_equal "$(readelf -lW "$sampler" | awk '$1 == "TLS"')" ''
}

run_tests
