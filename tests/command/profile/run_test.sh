#!/usr/bin/env bash
# `run --sample`, with kernels of known lengths on the stand-in for CUPTI's records.
source tests/harness/harness.sh
source gpu_tests/sim/sim.sh
devcheck=$root/src/cli/devcheck
export HOST=$root/tests/inprocess/sampler/host STAND_IN=$root/tests/inprocess/sampler/libcuda.so

# Rank $1 of three plays the other words.
cat >"$TEST_TMPDIR/rank" <<'END'
#!/bin/sh
export OMPI_COMM_WORLD_RANK=$1 OMPI_COMM_WORLD_SIZE=3 LD_PRELOAD=$STAND_IN DEVCHECK_CUPTI=$STAND_IN
shift
exec "$HOST" "${KOKKOS_TOOLS_LIBS%%;*}" "$@"
END
chmod +x "$TEST_TMPDIR/rank"
PATH=$TEST_TMPDIR:$PATH

# sample PERCENT SCRIPT: the verdict is not what is tested here.
sample() {
    "$devcheck" run --sample "$1" --witness off --out run --json report.json --html page.html -- \
        sh -c "$2" >stdout 2>stderr || true
}

test_ranks_are_merged() {
    sample 10% 'rank 0 ns=1000 loop=2000; rank 1 ns=4000 loop=2000 ns=7 "<rare>:"; rank 2 ns=2000 loop=2000'
    expect_json report.json '.profile[0] | [.label, .calls, .total_ns, .min_ns, .max_ns, .slowest_rank]' \
        '["add",6000,14000000,2000000,8000000,1]'
    expect_json report.json '.profile[0] | [.estimate, .low_ns <= .total_ns, .total_ns <= .high_ns, (.share * 100 | round)]' \
        '["interval",true,true,20]'
    expect_json report.json '.profile[5] | [.label, .estimate, .total_ns, .min_ns]' '["<rare>","exact",7,0]'
    expect_json report.json '.sampling | [.processes, .clock, .percent == 10, .calls, .warnings]' '[3,"gpu",true,30001,[]]'
    grep -q '########## *20.0% *6000 *14.00 ms .* 2.00 ms *8.00 ms *rank 1 *add$' stderr
    expect_text page.html "&#60;rare&#62;<td><div class=share"
    "$devcheck" report run --json again.json >stdout || true
    expect_equal "$(jq -c .profile again.json)" "$(jq -c .profile report.json)"
    expect_text stdout 'profile: '
}

test_a_killed_rank_keeps_what_it_had() {
    # shellcheck disable=SC2016 # for the job's shell
    sample 100 'rank 0 ns=10 loop=20 hang & until grep -qs "\"samples\": 100" run/*.profile; do sleep 0.05; done; kill -KILL $!'
    expect_json report.json '[.profile[0].total_ns, .sampling.cut_short]' '[200,1]'
    expect_text stderr '1 of 1 processes were cut short'
}

test_a_damaged_file_is_named_and_left_out() {
    sample 100 'rank 0 ns=10 k:; rank 1 ns=10 k:; rank 2 ns=10 k:'
    truncate -s 100 run/rank0.*.profile
    sed -i 's/"k", "calls": 1/"k", "calls": -1/' run/rank1.*.profile
    "$devcheck" report run --json report.json >stdout || true
    expect_json report.json '[.profile[].calls]' '[1]'
    expect_text stdout 'are left out: 2, such as rank0.'
}

test_it_says_when_there_is_no_profile_or_no_gpu_clock() {
    sample 1 true
    expect_json report.json .profile '[]'
    expect_text stderr 'No process left a profile'
    simulate cuda 1
    expect_status 0 "$devcheck" run --sample 0,5 --json report.json -- "$root/gpu_tests/sim/cuda_app"
    expect_json report.json '[.sampling.clock, .profile[0].calls, .profile[0].slowest_rank]' '["host",3,null]'
    expect_text stderr "The GPU's clock could not be used"
    expect_text stderr 'only that of its launch'
    expect_equal "$(compgen -G 'devcheck-*' || true)" ''
    expect_status 0 "$devcheck" run --json report.json -- "$root/gpu_tests/sim/cuda_app"
    expect_json report.json 'has("profile")' false
}

test_the_users_tool_stands_behind_one_sampler() {
    KOKKOS_TOOLS_LIBS="/elsewhere/libdevcheck_sampler.so;$root/tests/inprocess/sampler/librecorder.so" \
        sample 100 'rank 0 ns=10 k:'
    expect_text stdout 'begin parallel_for k'
    expect_no_text stderr elsewhere
}

test_a_bad_percentage_is_refused() {
    local text
    for text in 0 101 -1 some ''; do
        expect_status 2 "$devcheck" run --sample "$text" -- true
        expect_text stderr '--sample must be a percentage'
    done
}

run_tests
