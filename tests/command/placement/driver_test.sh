#!/usr/bin/env bash
# `assign` and `bind` asking this machine, which a stand-in driver and an hwloc file play. The
# stand-in applies masks with code of its own, and so says what the rank really gets.
# shellcheck source=tests/command/placement/placement.sh
. tests/command/placement/placement.sh
. gpu_tests/sim/sim.sh
vendor=$1
app=$root/gpu_tests/sim/${vendor}_app
mask=CUDA_VISIBLE_DEVICES
[[ $vendor == cuda ]] || mask=ROCR_VISIBLE_DEVICES

test_the_bound_program_runs_on_the_predicted_gpu() {
    simulate "$vendor" 4
    local uuid
    expect_assign 0 3,1 '' "$mask=3,1" --ranks 2 --policy guard
    uuid=$(jq -r '.ranks[1].uuid' stdout)
    expect_status 0 env "$mask=3,1" SLURM_LOCALID=1 "$devcheck" bind -- "$app"
    expect_text stdout "ordinal 0 uuid $uuid"
    expect_bound "$mask=$uuid" "$mask=$uuid"
}

test_nearest_finds_the_drivers_gpus_by_pci_address() {
    simulate "$vendor" 2
    topology pci 2 2 1 0 1 >node.xml
    export HWLOC_XMLFILE=node.xml DEVCHECK_SIM_PCI=0001:02:00.0,0000:02:00.0
    expect_assign 0 1,0 '' --ranks 2 --policy nearest
    expect_bound "$mask=0" SLURM_LOCALID=1 --policy nearest --cpus 0:2
    expect_bound "$mask=1" SLURM_LOCALID=1 DEVCHECK_SIM_PCI=0007:02:00.0,0008:02:00.0 --policy nearest
    expect_text stderr 'equally near'
}

test_nearest_goes_by_the_ranks_own_cpus() {
    simulate "$vendor" 2
    local cpu
    cpu=$(sed -n 's/^Cpus_allowed_list:\s*\([0-9]*\).*/\1/p' /proc/self/status)
    topology pci 2 $((cpu + 1)) 1 0 1 >node.xml
    export HWLOC_XMLFILE=node.xml DEVCHECK_SIM_PCI=0001:02:00.0,0000:02:00.0
    expect_status 0 taskset -c "$cpu" "$devcheck" bind --policy nearest printenv "$mask"
    expect_equal "$(<stdout)" 1
}

test_a_containers_list_casts_no_doubt_on_the_gpus_that_the_driver_lists() {
    simulate "$vendor" 4
    export NVIDIA_VISIBLE_DEVICES=0 AMD_VISIBLE_DEVICES=0
    expect_status 0 env SLURM_LOCALID=2 "$devcheck" bind -- printenv "$mask"
    expect_equal "$(cat stdout stderr)" 2
    expect_status 0 "$devcheck" assign --ranks 4
    expect_status 3 "$devcheck" assign --ranks 4 --gpus 4 --vendor "$vendor"
    expect_text stdout 'as the container sees it'
}

test_a_machine_with_no_gpu_must_be_described() {
    simulate "$vendor" 0
    expect_status 2 "$devcheck" assign
    expect_text stderr '--gpus N or --topology XML'
}

run_tests
