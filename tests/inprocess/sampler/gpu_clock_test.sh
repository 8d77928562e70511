#!/usr/bin/env bash
# The GPU's clock, on a stand-in for CUPTI's records.
source tests/inprocess/sampler/common.sh
stand_in=$root/tests/inprocess/sampler/libcuda.so
export DEVCHECK_SAMPLER_CLOCK=gpu DEVCHECK_SAMPLER_JSON=summary.json KOKKOS_TOOLS_LIBS=$sampler

on_gpu() { play LD_PRELOAD="$stand_in" DEVCHECK_CUPTI="$stand_in" DEVCHECK_SAMPLER_SUMMARY=on "$@"; }
expect_totals() { expect_json summary.json '[.labels[] | [.label, .total_ns]]' "$1"; }

test_a_sample_takes_as_long_as_its_launches_and_needs_no_fence() {
    on_gpu $prob=100 -- ns=25000 long: long: ns=1100 short:
    expect_totals '[["long",50000],["short",1100]]'
    expect_json summary.json '[.clock, .warnings]' '["gpu",[]]'
    expect_text stderr "clock: the GPU's own"
    expect_lines stdout '^fence' 0
    on_gpu $prob=100 STAND_IN_ACTIVITY=twice -- ns=700 both:
    expect_totals '[["both",1400]]'
    on_gpu $prob=100 -- ns=10 nest=3
    expect_totals '[["nested",30]]'
}

test_no_record_is_lost_or_misplaced_in_a_long_run() {
    local way
    for way in together apart; do
        on_gpu $prob=30 STAND_IN_ACTIVITY=$way -- ns=2000 loop=20000
        expect_json summary.json '[.labels[] | [.total_ns, .low_ns, .high_ns]] | unique' \
            '[[40000000,40000000,40000000]]'
        expect_json summary.json '[.samples > 25000, .lost_samples, .empty_samples]' '[true,0,0]'
    done
}

test_a_captured_kernel_takes_no_time() {
    on_gpu $prob=100 -- ns=-1 captured: ns=5 launched:
    expect_totals '[["launched",5],["captured",0]]'
    expect_text stderr 'launched nothing'
}

test_a_kernel_of_the_host_is_timed_by_the_host() {
    on_gpu $prob=100 -- ns=-1 serial sum:
    expect_json summary.json '[.labels[0].total_ns > 0, .empty_samples, .warnings]' '[true,0,[]]'
}

test_a_sample_with_no_time_is_left_out_and_not_taken_for_0() {
    local way
    for way in silent unfinished; do
        on_gpu $prob=100 STAND_IN_ACTIVITY=$way -- ns=5 a: a:
        expect_totals '[["a",null]]'
        expect_json summary.json .lost_samples 2
        expect_text stderr 'some samples are left out'
    done
}

test_it_says_why_it_used_the_hosts_clock() {
    on_gpu $prob=100 STAND_IN_ACTIVITY=refuses -- 1
    expect_text stderr "clock: the host's; CUPTI gives CUPTI_ERROR_MULTIPLE_SUBSCRIBERS"
    expect_text stderr 'only that of its launch'
    on_gpu DEVCHECK_CUPTI=off -- 1
    expect_json summary.json '[.clock, .why_host_clock]' '["host","DEVCHECK_CUPTI is off"]'
    play -- 1
    expect_text summary.json 'has not loaded its driver'
    on_gpu $prob=100 -- ns=5 1 fork 1
    expect_json summary.pid*.json '[.clock, .calls]' '["host",1]'
    expect_json summary.json '[.clock, .calls]' '["gpu",2]'
    play DEVCHECK_SAMPLER_CLOCK=cpu -- 1
    expect_text stderr "DEVCHECK_SAMPLER_CLOCK='cpu' is not gpu or host; using host"
    on_gpu 'DEVCHECK_SAMPLER_CLOCK= GPU' -- 1
    expect_json summary.json .clock '"gpu"'
}

run_tests
