#!/usr/bin/env bash
# Whatever fails inside the checker, the application is unharmed and a planted fault is never passed.
. tests/harness/harness.sh
. tests/faults/faults.sh
. gpu_tests/sim/sim.sh
devcheck=$root/src/cli/devcheck
app=("$root/gpu_tests/sim/cuda_app" --device=1 --claim=2 --instances=1 --region=solve)

# each_report KIND TRIAL FILTER VALUE: every trial's report.json gives VALUE. One jq reads them all,
# since it takes longer to start than a trial takes to run.
each_report() {
    local reports=0 trial=$2
    each_fault "$1" keep_report
    expect_status 0 jq -c "select(($3) != $4) | {file: input_filename, got: ($3)}" ./*.kept
    expect_equal "$(<stdout)" ''
}

keep_report() {
    "$trial"
    [[ -s report.json ]] || fail 'there is no report'
    mv report.json $((++reports)).kept
}

# Sets `status` to that of the report, which must be the same when it is read back.
check_faulty_run() {
    rm -rf run
    status=0
    "$devcheck" run --out run --json report.json --forbid-default-instance=other -- \
        env "${faulty[@]}" "${app[@]}" >stdout 2>stderr || status=$?
    expect_status "$status" "$devcheck" report run
}

trial() {
    check_faulty_run
    fault_fired || expect_equal "$status" 1
}

# shellcheck disable=SC2016 # jq's variable
expect_no_pass_at_any() {
    simulate cuda 4
    each_report "$1" trial '(.incomplete or .events == 0) as $lost | [.status,
        $lost or any(.findings[], .unchecked[]; .rule == "device-mismatch"),
        $lost and .verdict == "clean"]' '[0,true,false]'
}

trial_of_a_kill() {
    check_faulty_run
    fault_fired || return 0
    expect_json report.json '[.status, .incomplete, .verdict == "clean"]' '[137,true,false]'
}

# The flag overrides the variable, so losing it in silence would give a false error.
trial_of_a_flag() {
    "$devcheck" run --json report.json -- env KOKKOS_DEVICE_ID=1 "${faulty[@]}" "${app[0]}" \
        --kokkos-device-id=0 >stdout 2>stderr || true
}

test_a_flag_that_is_lost_raises_nothing() {
    simulate cuda 4
    each_report open trial_of_a_flag '[.status, .findings]' '[0,[]]'
}

# No launcher says that a second process is due, so only that process can.
trial_after_a_sound_program() {
    # shellcheck disable=SC2016 # for the inner shell
    "$devcheck" run --json report.json -- sh -c '"$0" && "$@"' "${app[0]}" \
        env "${faulty[@]}" "${app[@]}" >stdout 2>stderr || true
}

test_a_process_that_cannot_open_its_file_is_missed() {
    simulate cuda 4
    each_report open trial_after_a_sound_program '.incomplete or .processes == 2' true
}

test_each_allocation_fails() { expect_no_pass_at_any allocation; }
test_each_open_fails() { expect_no_pass_at_any open; }
test_each_write_fails() { expect_no_pass_at_any write; }

test_the_rank_is_killed_within_each_write() {
    simulate cuda 4
    each_fault kill trial_of_a_kill
}

run_tests
