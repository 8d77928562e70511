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

test_a_rank_that_has_ended_or_closed_its_descriptors_keeps_its_gpu() {
    topology nvml 2 2 1 0 1 >node.xml
    local options=(--topology node.xml --policy nearest --cpus 0) job=(PMIX_NAMESPACE=7 "$size=2")
    expect_bound CUDA_VISIBLE_DEVICES=0 $rank=0 "${job[@]}" "${options[@]}"
    expect_bound CUDA_VISIBLE_DEVICES=1 $rank=1 "${job[@]}" "${options[@]}"
    # The launch's next program starts afresh.
    expect_bound CUDA_VISIBLE_DEVICES=0 $rank=1 "${job[@]}" "${options[@]}"
    expect_bound CUDA_VISIBLE_DEVICES=1 $rank=0 "${job[@]}" "${options[@]}"
}

test_processes_that_no_launcher_numbered_find_a_free_gpu_or_say_so() {
    hold A=1 B=2 C=3 -- --gpus 2
    expect_equal "$held" 0
    local settings
    for settings in '' "$rank=0 $size=1" 'SLURM_JOB_ID=7 SLURM_LOCALID=0'; do
        # shellcheck disable=SC2086 # several words
        expect_bound CUDA_VISIBLE_DEVICES=1 $settings --gpus 2
        expect_equal "$(<stderr)" ''
    done
    expect_status 0 "$devcheck" bind --gpus 2 -- env -u CUDA_VISIBLE_DEVICES \
        sh -c "'$devcheck' bind --gpus 2 true; true"
    expect_text stderr 'warning: ordinal 0 is shared'
    # The ranks of another launch go by their numbers, but not in silence.
    expect_bound CUDA_VISIBLE_DEVICES=0 $rank=0 $size=2 --gpus 2
    expect_text stderr 'warning: ordinal 0 is shared'
}

test_a_file_of_claims_that_cannot_be_used_is_named_and_left_alone() {
    echo mine >claims
    expect_bound CUDA_VISIBLE_DEVICES=1 $rank=1 --gpus 2
    expect_text stderr "cannot use 'claims'"
    expect_equal "$(<claims)" mine
}

test_ctest_runs_tests_side_by_side_on_the_gpus_that_it_allots() {
    echo '{"version": {"major": 1, "minor": 0}, "local": [{"gpus": [{"id": "1"}, {"id": "3"}]}]}' >gpus.json
    local name
    for name in a b; do
        echo "add_test($name $devcheck bind --gpus 4 -- sh -c [[env >$name.env; until test -s a.env -a -s b.env; do sleep 0.1; done]])
            set_tests_properties($name PROPERTIES RESOURCE_GROUPS gpus:1 ENVIRONMENT CTEST_KOKKOS_DEVICE_TYPE=gpus)"
    done >CTestTestfile.cmake
    expect_status 0 ctest -j 2 --timeout 60 --resource-spec-file gpus.json
    expect_equal "$(grep -h -e ^CUDA_VIS -e ^CTEST_KOKKOS ./?.env | sort | xargs)" \
        'CUDA_VISIBLE_DEVICES=1 CUDA_VISIBLE_DEVICES=3'
}

test_keep_visible_puts_the_chosen_gpu_at_the_local_ranks_place() {
    topology nvml 1 1 1 3 2 1 0 >node.xml
    expect_bound CUDA_VISIBLE_DEVICES=0,2,1,3 $rank=1 --keep-visible --topology node.xml --policy nearest --cpus 1
    expect_no_text stdout KOKKOS_DEVICE_ID
    expect_bound ROCR_VISIBLE_DEVICES=6,5 FLUX_TASK_LOCAL_ID=1 ROCR_VISIBLE_DEVICES=4,5,6 \
        HIP_VISIBLE_DEVICES=2,1 --keep-visible --gpus 8
    expect_text stdout KOKKOS_DEVICE_ID=1
    expect_bound CUDA_VISIBLE_DEVICES=0,1 $rank=1 KOKKOS_DEVICE_ID=0 --keep-visible --gpus 2
    expect_text stderr "its GPU is at ordinal 1, but the program's settings select ordinal 0"
    topology ze 1 1 1 1 0 >node.xml
    expect_status 2 env $rank=0 "$devcheck" bind --keep-visible --topology node.xml --policy nearest --cpus 0 true
    expect_text stderr 'would have to reorder'
}

test_a_program_that_takes_its_local_rank_as_an_ordinal_is_told_of_keep_visible() {
    expect_status 0 env $rank=1 "$devcheck" bind --gpus 4 -- true -k on g 4
    expect_text stderr 'needs --keep-visible'
    expect_status 0 env $rank=1 "$devcheck" bind --gpus 4 --keep-visible -- true -k on g 4
    expect_equal "$(<stderr)" ''
    expect_status 0 env $rank=1 "$devcheck" bind --gpus 4 -- true -k on g 1
    expect_equal "$(<stderr)" ''
    expect_status 0 env $rank=1 "$devcheck" bind --gpus 4 -- true -k on g 0
}

test_a_selector_that_chose_among_the_gpus_does_not_choose_again() {
    expect_bound ZE_AFFINITY_MASK=3 $rank=1 ONEAPI_DEVICE_SELECTOR=level_zero:2,3 --gpus 4
    expect_text stdout ONEAPI_DEVICE_SELECTOR=level_zero:gpu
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
