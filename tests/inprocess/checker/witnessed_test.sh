#!/usr/bin/env bash
# The checker's two ways in, and how much it witnesses, on the simulated node.
. tests/harness/harness.sh
. gpu_tests/sim/sim.sh
devcheck=$root/src/cli/devcheck
program=$root/tests/inprocess/checker/gpu_program

# run OPTION... -- WORD...: leaves the last record of each kind in `last`.
run() {
    simulate cuda 4
    rm -rf job
    "$devcheck" run --out job --json report.json "$@" >stdout 2>stderr || true
    expect_json report.json .status 0
    find job -name '*.jsonl' -exec cat {} + | jq -s 'map({(.record): .}) | add' >last
}

test_a_program_without_kokkos_leaves_a_record_and_its_shell_none() {
    run -- sh -c "$program use=2 fill; $program use=1; true"
    expect_equal "$(find job -name '*.jsonl' | wc -l)" 1
    expect_json last '[.process.interface, .kokkos, .process.simulated]' '[null,null,true]'
    expect_json last '[.witness.watching, .work.used, .contexts.ordinals]' '["placement",[2],[2]]'
    expect_json last '[(.gpus.visible | length), .work.time > 0, .end != null]' '[4,true,true]'
    expect_json report.json '[.findings, .incomplete]' '[[],false]'
}

test_work_before_kokkos_is_in_the_same_file() {
    run -- "$program" use=1 fill start claim=2 finalize
    expect_json last '[.kokkos.interface, .witness.watching, .work.home]' '[20240906,"all",1]'
    expect_json report.json '[.processes, .findings[].rule]' '[1,"device-mismatch"]'
}

test_a_runtime_that_comes_after_kokkos_is_witnessed() {
    run -- env -u CUDA_INJECTION64_PATH "$program" start use=1 claim=2 finalize
    expect_json report.json '[.findings[].rule]' '["device-mismatch"]'
    expect_json last '.gpus.visible | length' 4
}

test_a_gpu_kokkos_after_a_host_only_one_is_witnessed() {
    run -- "$program" start finalize use=1 start claim=2 finalize
    expect_json report.json '[.incomplete, .findings[].rule]' '[false,"device-mismatch"]'
}

test_the_next_tools_work_is_not_the_programs() {
    KOKKOS_TOOLS_LIBS=$root/tests/inprocess/checker/libgpu_user.so \
        run -- "$program" use=1 start kernels=3 finalize
    expect_json last '[.finding, .work.used, .work.memory]' '[null,[1],[1,3]]'
}

test_raw_work_on_the_default_stream_is_forbidden_in_its_region() {
    run '--forbid-default-instance=s*' -- "$program" use=1 start fill push fill finalize
    expect_json report.json '.findings | map([.rule, .call, .count])' \
        '[["default-instance","memset",1]]'
}

test_sampling_witnesses_what_is_new_and_little_else() {
    run --witness sample -- "$program" use=1 start kernels=3000 claim=2 finalize
    expect_json last '[.witness.watching, .totals.witnessed > 5, .totals.witnessed < 60]' \
        '["sample",true,true]'
    expect_json report.json '[.findings[].rule]' '["device-mismatch"]'
}

test_sampling_tells_apart_labels_that_differ_anywhere() {
    run --witness sample -- "$program" use=1 start label={a..j}'::operator()<double>' \
        label='Solver::step<'{a..j}'>::operator()' label='Solver::step::'{a..j} finalize
    expect_json last .totals.witnessed 30
}

test_sampling_sees_the_first_work_outside_any_kernel() {
    run --witness sample -- "$program" use=1 start fill finalize
    expect_json last .work.used '[1]'
}

test_a_runtime_that_comes_after_kokkos_is_simulated_too() {
    expect_status 0 "$devcheck" run --simulate cuda:4 -- "$program" start use=0 kernels=1 finalize
}

test_a_witness_that_is_lost_is_no_witness() {
    run -- "$program" use=1 start finalize
    expect_json report.json '[.advice[].rule]' '["gpu-unused"]'
    sed -i 's/"watching":"all","why_not":null/"watching":"off","why_not":"it was taken"/' job/*.jsonl
    expect_status 3 "$devcheck" report --require witness --json report.json job
    expect_json report.json .advice '[]'
    expect_text stdout '--require witness is not met: no witness: it was taken'
}

test_leaving_without_an_end_loses_nothing_unless_a_rival_follows() {
    run -- sh -c "$program use=1 fill _exit; $program use=1 start kernels=1 finalize"
    expect_json report.json '[.incomplete, .findings]' '[false,[]]'
    run -- sh -c "$program use=1 fill _exit; $program use=1 fill _exit"
    expect_json report.json .incomplete true
}

test_off_witnesses_nothing_and_says_so() {
    run --witness off -- "$program" use=1 start claim=2 finalize
    expect_json last '[.witness.watching, .totals.witnessed, .finding]' '["off",0,null]'
}

test_the_library_takes_no_static_tls() {
    readelf -d "$root/src/checker/libdevcheck.so" >dynamic
    expect_text dynamic NEEDED
    expect_equal "$(sed -n '/STATIC_TLS/p' dynamic)" ''
}

run_tests
