#!/usr/bin/env bash
source tests/inprocess/sampler/common.sh
export DEVCHECK_SAMPLER_JSON=summary.json KOKKOS_TOOLS_RANDOM_SEED=2

test_it_counts_every_call_and_changes_no_sample() {
    play DEVCHECK_SAMPLER_JSON= -- loop=1000
    local plain
    plain=$(sampled_labels)
    play -- loop=1000
    expect_samples "$plain"
    expect_silence
    expect_json summary.json '[.format, .mode, .percent, .seed, .calls, .complete]' '[1,"probability",10,2,5000,true]'
    expect_json summary.json '[.labels[] | .calls]' '[1000,1000,1000,1000,1000]'
    expect_json summary.json '.labels[] | select(.label == "add") | .samples' "$(grep -c 'for add' stdout)"
    expect_json summary.json 'all(.labels[]; .measured_ns <= .low_ns and .low_ns < .total_ns and .total_ns < .high_ns)' true
}

test_it_warns_when_a_period_falls_in_step_with_a_loop() {
    play $skip=4 DEVCHECK_SAMPLER_SUMMARY=on -- loop=100
    expect_json summary.json '[.labels[] | [.label, .samples, .estimate]][:2]' '[["triad",100,"exact"],["add",0,"never-sampled"]]'
    expect_lines stderr '100  *0  *-  never sampled ' 4
    expect_text stderr 'warning: skip mode never sampled some labels'
    expect_json summary.json '.warnings[0] | startswith("skip mode never")' true
}

test_the_per_label_mode_misses_no_label_and_has_no_period() {
    play $skip=4 DEVCHECK_SAMPLER_PER_LABEL=on -- loop=1000 rare:
    expect_json summary.json '[.mode, .percent, .first_calls]' '["per-label",20,10]'
    expect_json summary.json '[.labels[] | select(.samples > 160 and .samples < 260)] | length' 5
    expect_json summary.json '.labels[] | select(.label == "rare") | [.samples, .estimate]' '[1,"exact"]'
}

test_it_says_where_samples_are_too_few() {
    play DEVCHECK_SAMPLER_SUMMARY=on $fences=on -- loop=100
    expect_json summary.json '[.labels[] | [.estimate, .low_ns]] | unique' '[["too-few-samples",null]]'
    expect_lines stderr ' too few samples  ' 5
    expect_no_text stderr GLOBALFENCES
    play DEVCHECK_SAMPLER_SUMMARY=on -- loop=1000
    expect_json summary.json '[.labels[].estimate] | unique' '["rough-interval"]'
    expect_lines stderr 's ? ' 5
    play $fences=on -- loop=4000
    expect_json summary.json '[([.labels[].estimate] | unique), .warnings]' '[["interval"],[]]'
}

test_it_needs_no_child() {
    play KOKKOS_TOOLS_LIBS="$sampler" $skip=1 $fences=on -- reduce reduce
    expect_json summary.json '[.calls, .samples]' '[2,1]'
    expect_lines stdout '^fence' 2
    expect_silence
}

test_labels_stay_text() {
    play $prob=100 DEVCHECK_SAMPLER_SUMMARY=on -- $'a"b\\c\n\e[0m%s\xff:'
    expect_json summary.json '.labels[0].label' '"a\"b\\c\n\u001b[0m%s'$'\xef\xbf\xbd''"'
    expect_no_text stderr $'\e'
}

test_endless_labels_share_a_row_past_the_limit() {
    play $prob=0 -- 65540
    expect_json summary.json '[(.labels | length), .calls, (.labels[] | select(.label == "(other labels)") | .calls)]' '[65537,65540,4]'
    expect_lines stderr 'no more room' 1
}

test_ranks_and_forked_children_have_their_own_files() {
    play OMPI_COMM_WORLD_RANK=3 -- 7
    expect_json summary.rank3.json .calls 7
    play OMPI_COMM_WORLD_RANK=0 -- 5 fork 2
    expect_json summary.json .calls 7
    expect_json summary.pid*.json .calls 2
}

test_the_path_is_taken_at_start_up() {
    mkdir elsewhere
    play -- cd=elsewhere 1
    expect_json summary.json .calls 1
    play DEVCHECK_SAMPLER_JSON=- -- 1
    expect_text stdout '{"format": 1'
}

test_a_file_that_cannot_be_written_gives_the_text_instead() {
    mkfifo unread
    local path
    for path in absent/summary.json /dev/full unread; do
        play DEVCHECK_SAMPLER_JSON=$path -- loop=1
        expect_lines stderr "cannot write the sampler's summary to '.*$path'" 1
        expect_text stderr 'of 5 kernels'
    done
}

run_tests
