#!/usr/bin/env bash
# Whole jobs through the real checker, on simulated GPUs.
# shellcheck disable=SC2016
# shellcheck source=tests/harness/harness.sh
. tests/harness/harness.sh
# shellcheck source=gpu_tests/sim/sim.sh
. gpu_tests/sim/sim.sh
devcheck=$root/src/cli/devcheck
export app=$root/gpu_tests/sim/cuda_app
simulate cuda 4

# job STATUS RANKS SCRIPT [OPTION...]: runs SCRIPT as each $rank of a Slurm step.
job() {
    expect_status "$1" "$devcheck" run --json report.json "${@:4}" -- bash -c '
        for ((rank = 0; rank < $0; rank++)); do
            rank=$rank SLURM_LOCALID=$rank SLURM_PROCID=$rank SLURM_STEP_NUM_TASKS=$0 bash -c "$1"
        done; true' "$2" "$3"
}

# expect_rules 'SEVERITY RULE'...: all but the fence defect, which any device past 0 shows.
expect_rules() {
    expect_equal "$(jq -r '[.findings[] | select(.rule != "fence-without-device") |
        "\(.severity) \(.rule)"] | unique | .[]' report.json)" "$(printf '%s\n' "$@")"
}

test_one_rank_for_each_gpu_is_right() {
    job 0 4 '$app'
    expect_rules
    expect_json report.json '[.nodes[0].processes[].used[].ordinal]' '[0,1,2,3]'
    expect_json report.json '[.launches, .witnessed, .witnesses, .virtual]' '[12,12,["cupti"],false]'
    expect_json report.json '.findings | map([.rule, .ranks, .count])' \
        '[["fence-without-device",[1,2,3],3]]'
    job 1 4 '$app' --strict
}

test_all_ranks_on_gpu_0_after_a_refactor() {
    job 1 4 '$app --device=0'
    expect_rules 'error assignment-mismatch' 'error gpu-shared'
    expect_json report.json '.findings[] | select(.rule == "gpu-shared") | [.gpu, .ranks]' \
        "[\"$(sed -n '1s/.*uuid //p' stdout)\",[0,1,2,3]]"
    expect_text stderr '4 ranks, 4 GPUs, 3 idle'
    job 0 4 '$app --device=0' --allow gpu-shared
}

test_every_rank_leaves_a_context_on_gpu_0() {
    job 0 4 '$app --stray=0'
    expect_rules 'warning stray-context'
    expect_json report.json '.findings[] | select(.rule == "stray-context") | .ranks' '[1,2,3]'
}

test_a_new_thread_works_on_device_0_under_the_id_of_device_1() {
    KOKKOS_DEVICE_ID=1 expect_status 1 "$devcheck" run --json report.json -- "$app" --device=0 --claim=1
    expect_rules 'error assignment-mismatch' 'error device-mismatch'
    expect_text stderr 'reported 0x02020001'
    expect_text stderr 'expected 0x02000001'
}

test_every_task_sees_gpu_0_and_that_is_right() {
    job 0 4 'CUDA_VISIBLE_DEVICES=$rank $app' --strict
    expect_json report.json '[.nodes[0].processes[].used[]] | [map(.ordinal), (map(.uuid) | unique | length)]' \
        '[[0,0,0,0],4]'
}

test_sharing_is_a_warning_where_no_gpu_is_idle() {
    DEVCHECK_SIM_GPUS=2 job 0 4 '$app'
    expect_rules 'warning gpu-shared'
}

test_a_program_may_choose_its_own_devices_unless_a_setting_names_one() {
    job 0 4 '$app --device=$((3 - rank))'
    expect_rules
    job 1 4 '$app --kokkos-device-id=$rank --device=$((3 - rank))'
    expect_rules 'error assignment-mismatch'
}

test_programs_one_after_another_do_not_share() {
    expect_status 0 "$devcheck" run --strict -- sh -c '$app; $app; $app'
    job 0 2 '$app --device=$rank; $app --device=$((1 - rank))'
    expect_rules
}

test_a_later_launch_does_not_excuse_idle_gpus() {
    expect_status 1 "$devcheck" run --json report.json -- bash -c 'for step in 0 1; do for rank in 0 1; do
        SLURM_JOB_ID=9 SLURM_STEP_ID=$step SLURM_PROCID=$rank SLURM_STEP_NUM_TASKS=2 \
            DEVCHECK_SIM_GPUS=2 $app --device=$((rank * step)); done; done'
    expect_rules 'error gpu-shared'
}

test_processes_that_no_launcher_started_share_while_both_live() {
    expect_status 0 "$devcheck" run --out job -- sh -c '$app; $app'
    sed -i 's/"contexts","time":/&9/' job/*.jsonl # as if both had ended much later
    expect_status 1 "$devcheck" report job
    expect_text stdout 'they ran at the same time'
}

test_settings_are_judged() {
    expect_status 1 "$devcheck" run --json report.json -- bash -c 'for rank in 0 1; do
        FLUX_TASK_LOCAL_ID=$rank FLUX_TASK_RANK=$rank FLUX_JOB_SIZE=2 $app; done'
    expect_rules 'error gpu-shared' 'warning local-rank-unknown'
    job 0 1 'OMPI_COMM_WORLD_LOCAL_RANK=1 $app'
    expect_json report.json '[.findings[] | select(.rule == "local-rank-conflict")]' '[]'
    job 0 1 'KOKKOS_VISIBLE_DEVICES="1;2" $app'
    expect_rules 'warning setting-misread'
    job 1 1 'KOKKOS_DEVICE_ID=7 $app --device=0'
    expect_rules 'error assignment-aborts'
}

test_only_what_is_judged_is_stored() {
    TOKEN=s3cret KOKKOS_DEVICE_ID=0 expect_status 0 "$devcheck" run --out job -- \
        env OTHER=s3cret "$app" --kokkos-tools-args=s3cret
    cat job/* >all
    expect_text all KOKKOS_DEVICE_ID=0
    expect_no_text all s3cret
}

test_a_killed_rank_or_a_full_disk_is_never_clean() {
    job 3 2 'CUDA_VISIBLE_DEVICES=$rank $app --signal=$((rank * 9))'
    expect_json report.json '[.verdict, .incomplete, .kernels > 3]' '["unchecked",true,true]'
    expect_text stderr 'rank 1 did not finish'
    local blocks
    for blocks in 0 1; do
        expect_status 3 "$devcheck" run -- bash -c "(ulimit -f $blocks; \$app) 2>&1 | cat"
        expect_text stdout ordinal
        expect_text stderr incomplete
    done
}

test_the_default_instance_can_be_forbidden() {
    local forbid=("$devcheck" run --require default-instance)
    expect_status 1 "${forbid[@]}" --forbid-default-instance -- "$app"
    expect_status 1 "${forbid[@]}" --forbid-default-instance=0 -- "$app" --region=0
    expect_text stderr 'in region "0"'
    expect_status 3 "${forbid[@]}" --forbid-default-instance=sovle -- "$app" --region=solve
    expect_text stderr 'no region "sovle" was entered'
    expect_status 3 "${forbid[@]}" -- "$app"
}

test_virtual_gpus_show_the_fence_defect_and_repair_mends_it() {
    export DEVCHECK_SIM_GPUS=1 KOKKOS_TOOLS_LIBS=$root/tests/command/run/libprinting_tool.so
    expect_status 0 "$devcheck" run --virtual-gpus 4 --repair --json report.json --html page.html -- \
        "$app" --kokkos-device-id=3
    expect_json report.json '[.virtual, (.findings | map(.rule))]' '[true,["fence-without-device"]]'
    expect_text stdout 'tool: fence wait 0x02060001'
    expect_text stderr 'on virtual GPUs'
    expect_text page.html 'on virtual GPUs'
}

test_gpus_that_a_mask_hides_from_every_rank_are_idle() {
    job 1 2 'CUDA_VISIBLE_DEVICES=0 $app' --virtual-gpus 4
    expect_rules 'error gpu-shared'
    expect_text stderr '3 hidden by masks'
}

test_a_static_runtime_is_out_of_reach_of_virtual_gpus() {
    expect_status 3 "$devcheck" run --virtual-gpus 4 --out job -- "$root/gpu_tests/sim/static_cuda_app"
    expect_text stderr 'did not reach the program'
    expect_status 3 "$devcheck" report job
}

test_without_a_witness_its_rules_are_unchecked() {
    export DEVCHECK_SIM_FAULT=subscriber-taken
    job 1 2 'KOKKOS_DEVICE_ID=0 $app'
    expect_rules 'error gpu-shared'
    expect_json report.json '[.launches, .unchecked[0].rule]' '[0,"device-mismatch"]'
    expect_text stderr "the one that its kernels' ids name"
    expect_status 3 "$devcheck" run --require device-mismatch -- "$app"
}

run_tests
