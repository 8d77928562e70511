#!/usr/bin/env bash
# Nodes as hwloc describes them: partitions, tiles, unlike GPUs and hwloc 3's format.
# shellcheck source=tests/command/placement/placement.sh
. tests/command/placement/placement.sh

# save_ranks RANK_VARIABLE MASK VALUE...: what each rank sees, in rank-NN.env.
save_ranks() {
    local rank=0 value file
    for value in "${@:3}"; do
        printf -v file 'rank-%02d.env' "$rank"
        printf '%s\n' "$1=$((rank++))" "$2=$value" >"$file"
    done
}

# As in flux-core's topologies of MI300A nodes: a card has an OS device for each partition.
test_partitions_count_as_gpus_though_they_share_a_uuid_and_an_address() {
    PARTITIONS=3 topology rsmi 2 3 1 0 1 >node.xml
    expect_assign 0 0,1,2,3,4,5 '' --topology node.xml --ranks 6 --policy nearest
    expect_json stdout '[.ranks[].pci] | unique' '["0000:02:00.0","0001:02:00.0"]'
    local rank
    for rank in 0 1 2; do
        expect_bound ROCR_VISIBLE_DEVICES=$rank FLUX_JOB_ID=1 FLUX_TASK_LOCAL_ID=$rank --topology node.xml \
            --policy nearest --cpus 0
    done
}

test_a_uuid_that_no_mask_takes_is_left_out() {
    topology rsmi 1 2 1 0,1 >node.xml
    local uuid
    for uuid in 0000000000000000 4bff74a1-0000-1000-80b3-1234567890ab; do
        sed "s/\"[12]7e5700000000\"/\"$uuid\"/" node.xml >other.xml
        expect_assign 0 0,1 '' --topology other.xml --ranks 2
        expect_json stdout '[.ranks[].uuid]' '[null,null]'
    done
}

# The differences are those between hwloc's own test files of the two versions.
test_hwloc_3s_format_is_read() {
    topology cuda,nvml 1 2 1 1 0 | sed -e 's/version="2.0"/version="3.0"/' -e 's/osdev_type="5"/id="obj9" osdev_type="12"/' \
        -e 's/\] 00"/] 00 00"/' \
        -e 's|</topology>|<info name="Backend" value="Linux"/><pci_locality domain="0x0" bus_min="0x0" bus_max="0x2" cpuset="0x3"/>&|' >node.xml
    expect_assign 0 1,0 '' --topology node.xml --ranks 2 --policy nearest
    expect_json stdout '.ranks[0].uuid' '"GPU-00017e57-0000-4000-8000-000000000000"'
}

test_the_hierarchy_says_whether_a_number_is_a_tile() {
    topology ze 2 2 1 0 1 >node.xml
    save_ranks PALS_LOCAL_RANKID ZE_AFFINITY_MASK {0,1}.{0,1}
    expect_assign 0 0.0,0.1,1.0,1.1 '' --topology node.xml --cpus 0:1:2:3 --env-file rank-*.env
    expect_assign 1 0.0,0.0 gpu-shared --topology node.xml --env-file rank-00.env rank-00.env
    expect_assign 0 0,1,2,3 '' ZE_FLAT_DEVICE_HIERARCHY=FLAT --topology node.xml --ranks 4 --policy nearest
    expect_assign 3 - '' ZE_FLAT_DEVICE_HIERARCHY=FLAT ZE_AFFINITY_MASK=0.1 --topology node.xml
    expect_assign 1 0,0 gpu-shared ONEAPI_DEVICE_SELECTOR=level_zero:0 --topology node.xml --ranks 2
}

test_unlike_gpus_are_numbered_only_in_bus_order() {
    topology nvml 1 2 1 0 1 | sed '0,/10de:20b0/s//10de:1db4/' >node.xml
    expect_assign 3 -,- '' --topology node.xml --ranks 2
    expect_text stderr 'CUDA_DEVICE_ORDER=PCI_BUS_ID'
    expect_assign 0 0,1 '' CUDA_DEVICE_ORDER=PCI_BUS_ID --topology node.xml --ranks 2
}

test_ranks_that_name_their_gpus_by_uuid_can_be_compared() {
    topology nvml 2 2 1 0 1 >node.xml
    save_ranks SLURM_LOCALID CUDA_VISIBLE_DEVICES GPU-000{0,1}7e57-0000-4000-8000-000000000000
    expect_assign 0 0,1 '' --topology node.xml --cpus 0:2 --env-file rank-*.env
    expect_assign 0 -,- '' --gpus 2 --env-file rank-*.env
    expect_assign 1 -,- gpu-shared --gpus 2 --env-file rank-00.env rank-00.env
    expect_assign 3 -,- '' CUDA_MPS_PIPE_DIRECTORY=/tmp/mps-1 --topology node.xml --ranks 2
}

run_tests
