#!/usr/bin/env bash
# Public bug reports, each with its right answer. docs/evidence.md has the links.
# shellcheck source=tests/command/placement/placement.sh
. tests/command/placement/placement.sh

test_four_ranks_with_no_options_take_a_gpu_each() {
    local release
    for release in 3.4 3.7 4.6 5.1; do
        expect_assign 0 0,1,2,3 '' --gpus 4 --ranks 4 --kokkos "$release"
    done
    expect_assign 1 0,0,0,0 gpu-shared --gpus 4 --ranks 4 --kokkos 3.3
}

test_one_launcher_after_another_was_unknown() {
    local variable
    for variable in SLURM_LOCALID MPI_LOCALRANKID PMI_LOCAL_RANK; do
        expect_assign 0 2 '' "$variable=2" --gpus 4 --kokkos 3.7.01
    done
    expect_assign 0 0 local-rank-unknown MPI_LOCALRANKID=2 --gpus 4 --kokkos 3.7.00
    expect_assign 1 - assignment-aborts PMI_LOCAL_RANK=two --gpus 4
}

test_pals_is_unknown_before_5_1() {
    expect_assign 0 5 '' PALS_LOCAL_RANKID=5 --gpus 12 --kokkos 5.1
    expect_assign 0 0 local-rank-unknown PALS_LOCAL_RANKID=5 --gpus 12 --kokkos 5.0
    expect_assign 0 5 '' PALS_LOCAL_RANKID=5 MPI_LOCALRANKID=5 --gpus 12 --kokkos 5.0
    expect_bound ZE_AFFINITY_MASK=5 PALS_LOCAL_RANKID=5 --gpus 12 --vendor level-zero
}

test_a_stale_slurm_variable() {
    expect_assign 0 3 '' SLURM_LOCALID=0 OMPI_COMM_WORLD_LOCAL_RANK=3 --gpus 4
    expect_assign 0 0 local-rank-conflict SLURM_LOCALID=0 PMI_LOCAL_RANK=3 --gpus 4
    expect_text stderr 'SLURM_LOCALID=0 wins'
    expect_assign 1 0,0 gpu-shared,local-rank-conflict SLURM_LOCALID=0 --gpus 4 --ranks 2 --launcher pmi
    expect_bound CUDA_VISIBLE_DEVICES=3 SLURM_LOCALID=0 PMI_LOCAL_RANK=3 --gpus 4
}

test_a_wrapper_misspells_the_variable() {
    expect_bound CUDA_VISIBLE_DEVICES=1 SLURM_LOCALID=1 --gpus 4
    printf 'SLURM_LOCALID=%s\nCUDA_VISIBLE_DEVICES=0\n' 0 >0.env
    printf 'SLURM_LOCALID=%s\nCUDA_VISIBLE_DEVICES=0\n' 1 >1.env
    expect_assign 1 0,0 gpu-shared --gpus 4 --env-file 0.env 1.env
}

test_world_rank_modulo_the_gpu_count() {
    # The first of two nodes, with ranks dealt in turn.
    printf '%s\n' SLURM_LOCALID=0 SLURM_PROCID=0 KOKKOS_DEVICE_ID=0 >0.env
    printf '%s\n' SLURM_LOCALID=1 SLURM_PROCID=2 KOKKOS_DEVICE_ID=0 >1.env
    expect_assign 1 0,0 gpu-shared --gpus 2 --env-file 0.env --env-file 1.env
    expect_bound CUDA_VISIBLE_DEVICES=1 SLURM_LOCALID=1 SLURM_PROCID=2 --gpus 2
}

test_rocr_and_cuda_masks_stack() {
    local node=(--gpus 8 --vendor hip)
    expect_assign 1 - assignment-aborts,setting-misread ROCR_VISIBLE_DEVICES=1 CUDA_VISIBLE_DEVICES=1 "${node[@]}"
    expect_assign 0 1 '' ROCR_VISIBLE_DEVICES=1 CUDA_VISIBLE_DEVICES=0 "${node[@]}"
    expect_assign 0 1 '' ROCR_VISIBLE_DEVICES=1 "${node[@]}"
    expect_assign 0 1 '' CUDA_VISIBLE_DEVICES=1 "${node[@]}"
    expect_bound ROCR_VISIBLE_DEVICES=1 ROCR_VISIBLE_DEVICES=1 CUDA_VISIBLE_DEVICES=0 "${node[@]}"
}

test_masks_that_hold_names() {
    local name
    for name in GPU-00027e MIG-4b1e90aa-53c2-5f0e-8d11-7a2c6e0b9f34; do
        expect_assign 0 - '' CUDA_VISIBLE_DEVICES=$name --gpus 4
        expect_json stdout '.ranks[0] | [.ordinal, .uuid]' "[0,\"$name\"]"
        expect_bound CUDA_VISIBLE_DEVICES=$name CUDA_VISIBLE_DEVICES=$name --gpus 4
    done
    topology nvml 1 2 1 0,1,2,3 >node.xml
    expect_assign 0 2 '' CUDA_VISIBLE_DEVICES=GPU-00027e --topology node.xml
}

test_masks_take_the_place_of_per_task_cgroups() {
    local task=(SLURM_GPUS_PER_TASK=1 SLURM_GPU_BIND=none 'CUDA_VISIBLE_DEVICES=0,1,2,3')
    expect_assign 0 0,1,2,3 '' "${task[@]}" --gpus 4 --ranks 4 --launcher slurm
    expect_bound CUDA_VISIBLE_DEVICES=2 "${task[@]}" SLURM_LOCALID=2 --gpus 4
    expect_status 1 env "${task[@]}" SLURM_LOCALID=4 "$devcheck" bind --gpus 4 true
}

test_every_task_sees_gpu_0_and_that_is_correct() {
    local task=(SLURM_GPU_BIND=per_task:1 CUDA_VISIBLE_DEVICES=0)
    expect_assign 0 0,0 '' "${task[@]}" --gpus 2 --ranks 2 --launcher slurm
    expect_json stdout '[.ranks[].ordinal, .unchecked[0].rule]' '[0,0,"gpu-shared"]'
    expect_bound CUDA_VISIBLE_DEVICES=0 "${task[@]}" SLURM_LOCALID=1 SLURM_STEP_TASKS_PER_NODE=2 --gpus 1
    # mpirun in that batch script binds nothing.
    expect_assign 1 0,0 gpu-shared "${task[@]}" --gpus 2 --ranks 2 --launcher openmpi
}

test_distinct_gpus_but_the_far_ones() {
    topology nvml 1 16 2 3 2 1 0 >reversed.xml
    expect_assign 0 0,1,2,3 far-gpu --topology reversed.xml --ranks 4 --cpus blocks
    expect_json stdout '.findings[0].count' 4
    expect_assign 0 3,2,1,0 '' --topology reversed.xml --ranks 4 --policy nearest
    topology rsmi 1 16 2 4,5 2,3 6,7 0,1 >paired.xml
    expect_assign 0 4,3,6,1 '' --topology paired.xml --ranks 4 --policy nearest
    expect_assign 0 0,1,2,3,4,5,6,7 far-gpu --topology paired.xml --ranks 8 --cpus blocks
    expect_json stdout '.findings[0].ranks' '[0,1,4,5,6,7]'
}

run_tests
