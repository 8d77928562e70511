#!/usr/bin/env bash
# What a verdict promises, on jobs that really run over the simulated node.
# shellcheck disable=SC2016 # for the ranks' shells
# shellcheck source=tests/harness/harness.sh
. tests/harness/harness.sh
# shellcheck source=gpu_tests/sim/sim.sh
. gpu_tests/sim/sim.sh
devcheck=$root/packaging/prefix/bin/devcheck
export app=$root/gpu_tests/sim/cuda_app plain=$root/tests/inprocess/runtime/plain_cuda
simulate cuda 4

run() { expect_status "$1" "$devcheck" run --json report.json "${@:2}"; }
report() { expect_status "$1" "$devcheck" report --json report.json "${@:2}"; }

# hydra SIZE SCRIPT [RANK...]: a launch of MPICH's, which has no name. Only RANK... start, if given.
hydra() {
    local each ranks=("${@:3}")
    (($# > 2)) || mapfile -t ranks < <(seq 0 $(($1 - 1)))
    for each in "${ranks[@]}"; do
        rank=$each PMI_RANK=$each PMI_SIZE=$1 MPI_LOCALRANKID=$each MPI_LOCALNRANKS=$1 bash -c "$2"
    done
}
export -f hydra

test_a_program_without_kokkos_has_only_its_placement_judged() {
    run 1 -- bash -c 'hydra 4 "\$plain 0"'
    expect_json report.json '[.headline, .kokkos, .findings[].rule]' \
        '["4 ranks share one GPU; 3 are idle",[],"gpu-shared"]'
    expect_json report.json '[.unchecked[].rule] - ["far-gpu", "stray-context"]' '[]'
    expect_text stderr 'devcheck: 4 ranks share one GPU; 3 are idle'
    run 0 --strict --require witness,gpu-shared -- bash -c 'hydra 4 "\$plain \$rank"'
    run 3 --witness off -- "$plain" 0
    expect_no_text stderr 'no kernel ran'
    run 3 --require device-mismatch -- "$plain" 0
    expect_text stderr 'the program has no Kokkos'
}

test_sharing_through_mps_is_told_apart() {
    simulate cuda 1
    run 0 -- bash -c 'hydra 2 $app'
    expect_json report.json '[.findings[].mps]' '[false]'
    expect_text stderr 'they take turns on it'
    DEVCHECK_SIM_MPS=1 run 0 -- bash -c 'hydra 2 $app'
    expect_json report.json '[.headline, .findings[].mps]' '["2 ranks share one GPU through MPS",true]'
    expect_text stderr 'run side by side'
}

test_launches_that_follow_one_another() {
    run 0 -- bash -c 'hydra 2 "\$app --device=\$rank"; hydra 2 "\$app --device=\$((1 - rank))"'
    run 3 -- bash -c 'hydra 3 $app 1; hydra 3 $app'
    expect_json report.json .missing_ranks '[0,2]'
    # A program that only one rank's script runs is no launch of its own.
    run 0 -- bash -c 'hydra 2 "((rank)) || \$app; \$app; true"'
}

test_a_launcher_that_gives_no_size_leaves_completeness_unjudged() {
    run 0 -- env PALS_RANKID=0 PALS_LOCAL_RANKID=0 "$app"
    expect_json report.json .completeness_judged false
    expect_text stderr 'Completeness cannot be judged'
}

test_tasks_with_a_run_each_are_judged_together() {
    local rank
    for rank in 0 1; do
        SLURM_JOB_ID=7 SLURM_STEP_ID=0 SLURM_STEP_NUM_TASKS=2 SLURM_PROCID=$rank SLURM_LOCALID=$rank \
            run 0 --out "task$rank" -- "$app" --device=0
        expect_text stderr 'saw only that task'
    done
    report 3 task0 --require gpu-shared
    report 1 task0 task1 task0/
    expect_json report.json '[.processes, (.findings[] | select(.rule == "gpu-shared").ranks)]' '[2,[0,1]]'
}

test_several_runs_get_one_verdict_and_do_not_fill_each_others_gaps() {
    run 0 --out whole -- bash -c 'hydra 2 $app'
    run 3 --out part -- bash -c 'hydra 2 $app 0'
    run 4 --out failed -- "$app" --exit=5
    report 3 whole part
    expect_json report.json '[.missing_ranks, [.runs[].directory]]' '[[1],["whole","part"]]'
    report 4 whole failed
    expect_json report.json .status 5
    report 2 whole absent
}

test_parallel_tests_are_not_ranks() {
    local both='DEVCHECK_TEST=$1 $app --kernels=9 & DEVCHECK_TEST=$2 $app; wait'
    run 0 --out tests -- bash -c "$both" - a b
    # As if they had certainly overlapped.
    sed -i -E -e '/"record":"placement"/s/"time":[0-9]+/"time":1/' tests/*.jsonl
    report 0 tests --deny gpu-idle
    sed -i 's/"test":"b"/"test":"a"/' tests/*.jsonl
    report 1 tests
}

test_what_was_asked_for_must_have_been_checked() {
    run 0 -- "$app"
    expect_equal "$(grep -c '^verdict: clean (0 errors, 0 warnings, [0-9] rules\? unchecked)$' stderr)" 1
    run 3 --require fence-without-device -- "$app"
    run 3 --deny far-cpus -- "$app"
    run 0 --require witness -- "$app"
    run 3 --witness off --require witness -- "$app"
    expect_text stderr '--require witness is not met'
    run 3 --forbid-default-instance=solve -- "$app" --region=Solve
    expect_text stderr 'no region "solve" was entered'
}

test_a_row_counts_the_kernels_of_its_gpu() {
    simulate cuda 2
    run 0 -- "$app" --every-device
    expect_json report.json '[.nodes[0].processes[0].used[].kernels]' '[6,3]'
}

test_no_lost_line_or_file_is_silent() {
    run 1 --out job -- "$app" --claim=1
    local harm
    for harm in '/"finding"/d' 's/"finding"/"finting"/'; do
        rm -rf copy
        cp -r job copy
        sed -i "$harm" copy/*.jsonl
        report 3 copy
        expect_text stdout 'does not hold the lines'
    done
    run 0 --out good -- "$app"
    for harm in '.emptied = true' '.expected_files += ["x.jsonl"]' '.losses = [{file: null, why: "full"}]'; do
        rm -rf copy
        cp -r good copy
        jq "$harm" good/run.json >copy/run.json
        report 3 copy
    done
}

test_a_call_that_the_simulated_node_lacks_is_not_the_programs_failure() {
    run 4 --out job -- "$app" --exit=3
    expect_json report.json .simulated true
    printf 'cudaMalloc3D\ncudaMalloc3D\n' >job/missing-calls
    report 3 job
    expect_json report.json .missing_calls '["cudaMalloc3D"]'
    expect_text stdout 'lacks cudaMalloc3D'
}

test_a_trace_is_judged_again() {
    run 1 --trace --out job -- "$app" --claim=1
    sed -i 's/"rule":"device-mismatch"/"rule":"type-mismatch"/' job/*.jsonl
    report 1 job
    expect_json report.json '[.traces, ([.findings[] | select(.severity == "error").rule] | unique)]' \
        '[1,["device-mismatch"]]'
    report 1 job/*.trace
    expect_text stdout 'error[device-mismatch]'
    sed -i '$d' job/*.trace
    report 1 job
    expect_text stdout 'error[type-mismatch]'
    expect_text stdout 'Not judged again'
}

test_a_clean_run_is_kept_whole_for_its_traces() {
    run 0 --trace -- "$app"
    expect_text stderr 'the run is kept'
    report 0 devcheck-*
    expect_json report.json .traces 1
}

run_tests
