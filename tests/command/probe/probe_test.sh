#!/usr/bin/env bash
# `devcheck probe` over stand-in GPUs.
# shellcheck source=tests/harness/harness.sh
. tests/harness/harness.sh
# shellcheck source=gpu_tests/sim/sim.sh
. gpu_tests/sim/sim.sh
devcheck=$root/src/cli/devcheck
simulate cuda 4

expect_answer() {
    expect_status 0 "$devcheck" probe "${@:2}"
    expect_equal "$(<stdout)" "$1"
}

test_one_line_tells_the_ranks_cpus_masks_and_gpus() {
    local cpu
    cpu=$(grep -oP 'Cpus_allowed_list:\s*\K\d+' /proc/self/status)
    export SLURM_PROCID=5 SLURM_STEP_NUM_TASKS=8 SLURM_LOCALID=1 CUDA_VISIBLE_DEVICES=3,1
    expect_status 0 taskset -c "$cpu" "$devcheck" probe
    expect_equal "$(sed -E 's/GPU-[0-9a-f-]{36}/UUID/g' stdout)" "$(uname -n)  rank 5/8  local 1/?  \
cpus $cpu  CUDA_VISIBLE_DEVICES=3,1  [0] UUID 0000:04:00.0  [1] UUID 0000:02:00.0"
}

test_gpus_that_differ_only_in_their_pci_domain_stay_apart() {
    DEVCHECK_SIM_GPUS=2 DEVCHECK_SIM_PCI=0000:c2:00.0,0001:c2:00.0 \
        expect_status 0 "$devcheck" probe --json -
    expect_json stdout '[.gpus[].pci]' '["0000:c2:00.0","0001:c2:00.0"]'
    expect_json stdout '[.launcher, .world_rank, .masks, .why_no_gpu]' '[null,null,{},null]'
}

test_every_part_of_an_address_is_hexadecimal() {
    DEVCHECK_SIM_GPUS=1 DEVCHECK_SIM_PCI=1a2b:fd:1f.0 expect_status 0 "$devcheck" probe
    expect_text stdout ' 1a2b:fd:1f.0'
}

test_a_uuid_that_it_prints_works_as_a_mask() {
    expect_status 0 "$devcheck" probe --json all.json
    CUDA_VISIBLE_DEVICES=$(jq -r '.gpus[2].uuid' all.json) expect_status 0 "$devcheck" probe --json -
    expect_json stdout '[.gpus[].pci]' '["0000:03:00.0"]'
}

test_without_a_gpu_it_says_why_and_answers_minus_one() {
    export CUDA_VISIBLE_DEVICES=$'\e[2J\n'
    expect_status 0 "$devcheck" probe
    expect_text stdout 'CUDA_VISIBLE_DEVICES=\x1b[2J\n  no GPU: '
    expect_answer -1 device_id
    expect_answer -1 num_devices --kokkos 3.4
}

test_device_words_answer_as_kokkos_would() {
    expect_answer 4 num_devices
    expect_answer 0 device_id
    expect_answer 2 --kokkos-device-id=2 device_id
    expect_answer 3 device_id -- --kokkos-device-id=3
    OMPI_COMM_WORLD_LOCAL_RANK=5 expect_answer 1 device_id
    export KOKKOS_VISIBLE_DEVICES=3,1
    expect_answer 2 num_devices
    expect_answer 0 device_id --kokkos 4.6
    expect_answer 3 device_id --kokkos 4.2
    expect_answer '{"format": 1, "num_devices": 2}' num_devices --json -
    expect_status 1 "$devcheck" probe device_id --kokkos-device-id=2
    expect_text stderr --kokkos-device-id=2
}

test_thread_words_follow_the_cpus_and_the_settings() {
    expect_answer "$(nproc)" max_threads
    expect_answer "$(nproc)" num_threads
    export OMP_NUM_THREADS=' 6,2'
    expect_answer 6 num_threads
    export KOKKOS_NUM_THREADS=5
    expect_answer 5 num_threads
    expect_answer 3 num_threads --kokkos-num-threads=4 --kokkos-num-threads=3
    expect_answer 4 max_threads --kokkos-num-threads=4
    expect_status 2 "$devcheck" probe num_threads --kokkos-num-threads=0
    unset KOKKOS_NUM_THREADS
    OMP_NUM_THREADS=many expect_status 2 "$devcheck" probe max_threads
    expect_text stderr "OMP_NUM_THREADS must be a whole number"
}

test_a_wrong_word_lists_the_right_ones() {
    expect_status 2 "$devcheck" probe gpus
    expect_text stderr 'device_id, num_devices, num_threads, max_threads'
    expect_status 2 "$devcheck" probe device_id num_devices
}

test_ranks_do_not_overwrite_each_others_file() {
    local rank
    for rank in 0 1; do
        PMI_RANK=$rank PMI_SIZE=2 expect_status 0 "$devcheck" probe --json seen
        expect_json "seen.$rank" .world_rank "$rank"
    done
    expect_status 2 "$devcheck" probe --json /dev/full
}

run_tests
