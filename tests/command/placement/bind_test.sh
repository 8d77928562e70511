#!/usr/bin/env bash
# `devcheck bind`, with each rank's variables set by hand. tests/mpi has real launchers.
# shellcheck source=tests/command/placement/placement.sh
. tests/command/placement/placement.sh
rank=OMPI_COMM_WORLD_LOCAL_RANK size=OMPI_COMM_WORLD_LOCAL_SIZE

# expect_refusal STATUS TEXT VARIABLE=VALUE...: on two GPUs; the command does not run.
expect_refusal() {
    expect_status "$1" env "${@:3}" "$devcheck" bind --gpus 2 -- touch ran
    expect_text stderr "$2"
    [[ ! -e ran ]]
}

test_it_keeps_to_the_masks_and_leaves_one() {
    expect_bound CUDA_VISIBLE_DEVICES=0 --gpus 4
    expect_bound CUDA_VISIBLE_DEVICES=2 $rank=1 CUDA_VISIBLE_DEVICES=3,2 ROCR_VISIBLE_DEVICES=3,2 --gpus 4
    expect_equal "$(<stderr)" ''
    expect_bound ROCR_VISIBLE_DEVICES=5 $rank=1 ROCR_VISIBLE_DEVICES=4,5,6 HIP_VISIBLE_DEVICES=2,1 \
        CUDA_VISIBLE_DEVICES=0 GPU_DEVICE_ORDINAL=0 --gpus 8 --vendor hip
    expect_bound CUDA_VISIBLE_DEVICES=MIG-b $rank=1 CUDA_VISIBLE_DEVICES=MIG-a,MIG-b --gpus 1
}

test_it_refuses_to_oversubscribe_unless_told() {
    expect_refusal 1 GPU_NOCONSTRAIN $rank=2
    expect_refusal 1 GPU_NOCONSTRAIN $rank=0 $size=3
    expect_refusal 1 GPU_NOCONSTRAIN SLURM_LOCALID=0 SLURM_NODEID=1 'SLURM_STEP_TASKS_PER_NODE=2,3(x2)'
    expect_refusal 1 'leaves 1 GPU' $rank=1 CUDA_VISIBLE_DEVICES=1
    expect_bound CUDA_VISIBLE_DEVICES=1 $rank=3 GPU_NOCONSTRAIN=1 --gpus 2
    expect_bound CUDA_VISIBLE_DEVICES=1 $rank=3 --gpus 2 --oversubscribe
}

test_it_refuses_what_it_cannot_read() {
    expect_refusal 2 'GPU_NOCONSTRAIN=yes is no integer' GPU_NOCONSTRAIN=yes
    expect_refusal 2 "$rank=x" $rank=x
    expect_refusal 2 'no local rank' PMI_RANK=0 PMI_SIZE=2
    expect_refusal 1 'leaves no GPU' CUDA_VISIBLE_DEVICES=
    expect_status 2 "$devcheck" bind --gpus 2
    expect_status 2 "$devcheck" bind --gpus 2 --policy kokkos true
    expect_status 2 "$devcheck" bind --gpus 2 ./absent
    expect_text stderr "cannot run './absent'"
}

test_it_becomes_the_command() {
    # shellcheck disable=SC2016 # for the inner shell
    expect_status 7 "$devcheck" bind --gpus 2 sh -c 'printf "%s|" "$PPID" "$@"; cat; exit 7' sh 'a b' --gpus <<<in
    expect_equal "$(<stdout)" "$BASHPID|a b|--gpus|in"
}

test_it_warns_of_a_device_id_that_no_longer_fits() {
    expect_bound CUDA_VISIBLE_DEVICES=1 $rank=1 KOKKOS_DEVICE_ID=1 --gpus 2
    expect_text stderr 'warning: with one GPU left, KOKKOS_DEVICE_ID=1'
}

# hold SETTING SETTING SETTING -- OPTION...: starts a rank that lives until this test ends.
hold() {
    mkfifo started
    env "${@:1:3}" "$devcheck" bind "${@:5}" -- sh -c 'printenv CUDA_VISIBLE_DEVICES >started; exec sleep 60' &
    holder=$!
    trap 'kill "$holder"' EXIT
    held=$(timeout 60 cat started)
}

test_nearest_ranks_that_prefer_one_gpu_get_different_ones() {
    topology nvml 2 2 1 0,1 2,3 >node.xml
    local options=(--topology node.xml --policy nearest --cpus 0:2:1:3) job=PMIX_NAMESPACE=$TEST_TMPDIR
    expect_bound CUDA_VISIBLE_DEVICES=0 $rank=2 "$job" "${options[@]}"
    hold $rank=0 $size=4 "$job" -- "${options[@]}"
    expect_equal "$held" 0
    expect_bound CUDA_VISIBLE_DEVICES=1 $rank=2 "$job" "${options[@]}"
    expect_bound CUDA_VISIBLE_DEVICES=0 $rank=2 "$job-other" "${options[@]}"
}

test_a_mask_of_one_gpu_from_the_scheduler_is_the_ranks_own_unless_another_has_it() {
    local job=FLUX_JOB_ID=$TEST_TMPDIR
    hold FLUX_TASK_LOCAL_ID=0 CUDA_VISIBLE_DEVICES=1 "$job" -- --gpus 2
    expect_bound CUDA_VISIBLE_DEVICES=0 FLUX_TASK_LOCAL_ID=1 CUDA_VISIBLE_DEVICES=0 "$job" --gpus 2
    expect_refusal 1 'more ranks' FLUX_TASK_LOCAL_ID=1 CUDA_VISIBLE_DEVICES=1 "$job"
}

test_assign_foresees_that_a_mask_for_each_rank_is_kept() {
    printf '%s\n' $rank=0 $size=2 CUDA_VISIBLE_DEVICES=1 >0.env
    printf '%s\n' $rank=1 $size=2 CUDA_VISIBLE_DEVICES=0 >1.env
    expect_assign 0 1,0 '' --gpus 2 --policy guard --env-file 0.env 1.env
    sed -i s/DEVICES=0/DEVICES=1/ 1.env
    expect_assign 1 -,- assignment-aborts --gpus 2 --policy guard --env-file 0.env 1.env
}

test_with_a_count_of_gpus_the_masks_tell_the_vendor() {
    expect_bound ROCR_VISIBLE_DEVICES=3 $rank=1 ROCR_VISIBLE_DEVICES=2,3 --gpus 4
    expect_bound ROCR_VISIBLE_DEVICES=3 $rank=1 HIP_VISIBLE_DEVICES=2,3 --gpus 4
    expect_bound ZE_AFFINITY_MASK=3 $rank=1 ZE_AFFINITY_MASK=2,3 --gpus 4
    expect_bound CUDA_VISIBLE_DEVICES=1 $rank=1 ROCR_VISIBLE_DEVICES=2,3 --gpus 4 --vendor cuda
}

run_tests
