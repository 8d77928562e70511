#!/usr/bin/env bash
# Several runtimes, and ends that come at any point.
source tests/inprocess/sampler/common.sh

test_a_second_runtime_neither_restarts_nor_ends_the_first() {
    play $seed=2 DEVCHECK_SAMPLER_SUMMARY=on -- 10 start 20 end 70
    expect_samples '3 8 14 30 43 59'
    expect_lines stdout '^init' 2
    expect_lines stdout '^finalize' 2
    expect_lines stderr '^devcheck: process' 1
    expect_text stderr 'sampled 6 of 100 kernels'
}

test_a_later_runtime_goes_on_where_the_last_ended() {
    play $seed=2 DEVCHECK_SAMPLER_JSON=summary.json -- 20 end start 80
    expect_samples '3 8 14 30 43 59'
    expect_json summary.json .calls 100
}

test_a_runtime_that_never_ends_does_not_cost_the_summary() {
    play DEVCHECK_SAMPLER_JSON=summary.json -- start 5 end 2 exit
    expect_json summary.json .calls 7
}

test_the_fence_of_a_runtime_that_may_have_ended_is_not_called() {
    play $prob=100 $fences=on -- start 1 end 1
    expect_lines stdout '^fence' 2
    expect_lines stdout '^second fence' 2
    expect_lines stderr 'stops fencing' 1
    play $prob=100 $fences=on -- end start 1
    expect_lines stdout '^fence' 0
    expect_lines stdout '^second fence' 2
    expect_silence
}

test_a_signal_handler_may_finalise_at_any_point() {
    local delay
    for ((delay = 1000; delay < 4000; delay += 100)); do
        expect_status 0 timeout -s KILL 20 env KOKKOS_TOOLS_LIBS="$sampler" $prob=100 \
            DEVCHECK_SAMPLER_JSON=$delay.json DEVCHECK_SAMPLER_PROFILE=run$delay \
            "$host" "$sampler" 1 alarm=$delay forever
        expect_silence
    done
    expect_equal "$(jq -s 'map(select(.calls > 0)) | length' ./*.json)" 30
    expect_equal "$(jq -s 'map(select(.complete == true)) | length' run*/*.profile)" 30
}

test_the_profile_is_saved_while_the_program_runs() {
    DEVCHECK_SAMPLER_PROFILE=run OMPI_COMM_WORLD_RANK=3 "$host" "$sampler" loop=100 hang >stdout &
    until grep -qs '"calls": 500' run/rank3.*.profile; do sleep 0.05; done
    kill -KILL $!
    expect_json run/*.profile '[.rank, .complete]' '[3,false]'
}

test_the_profile_is_whole_after_an_exit_without_finalising() {
    play DEVCHECK_SAMPLER_PROFILE=run -- loop=100 exit
    expect_json run/*.profile '[.calls, .rank, .complete]' '[500,null,true]'
    expect_silence
    play DEVCHECK_SAMPLER_PROFILE=/dev/null/run -- loop=100
    expect_lines stderr "cannot write the sampler's profile" 1
}

test_its_thread_does_not_keep_a_process_alive() {
    expect_status 0 timeout -s KILL 20 env DEVCHECK_SAMPLER_PROFILE=run "$host" "$sampler" loop=100 leave
    expect_json run/*.profile .calls 500
}

run_tests
