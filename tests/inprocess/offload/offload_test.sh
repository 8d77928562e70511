#!/usr/bin/env bash
# Level Zero's GPUs and the OpenACC witness, on stand-ins: neither runs without a GPU.
# shellcheck disable=SC2016 # the commands under test expand their own variables
# shellcheck source=tests/harness/harness.sh
. tests/harness/harness.sh
devcheck=$root/src/cli/devcheck here=$root/tests/inprocess/offload
export LD_LIBRARY_PATH=$here CUDA_VISIBLE_DEVICES='' ROCR_VISIBLE_DEVICES=''

test_tiles_are_named_by_uuid_and_address() {
    expect_status 0 "$devcheck" probe --json -
    expect_json stdout '[.gpus[].pci]' '["0001:18:00.0","0001:18:00.0","0001:42:00.0","0001:42:00.0"]'
    expect_json stdout '.gpus[3].uuid' '"GPU-8680d60b-2f00-0000-4200-000000000002"'
}

test_the_selector_indexes_what_the_mask_left() {
    ZE_AFFINITY_MASK=1,2 ONEAPI_DEVICE_SELECTOR=level_zero:1 expect_status 0 "$devcheck" probe --json -
    expect_json stdout '[.gpus[].uuid]' '["GPU-8680d60b-2f00-0000-4200-000000000001"]'
}

test_bind_gives_each_rank_a_tile_of_its_own() {
    local rank
    for rank in 0 1 2 3; do
        ZE_FLAT_DEVICE_HIERARCHY=FLAT OMPI_COMM_WORLD_LOCAL_RANK=$rank OMPI_COMM_WORLD_LOCAL_SIZE=4 \
            expect_status 0 "$devcheck" bind -- "$devcheck" probe --json -
        expect_json stdout '.gpus | length' 1
        jq .gpus[0].uuid stdout >>uuids
    done
    expect_equal "$(sort -u uuids | wc -l)" 4
}

# The scenario takes the library beside it, and the checker knows a runtime by its file's name.
with_openacc() {
    cp -f "$root/gpu_tests/offload/scenario_openacc" "$here/libacchost.so" .
    unset CUDA_VISIBLE_DEVICES ROCR_VISIBLE_DEVICES
    ln -sf libacchost.so libscenario_openacc.so
    LD_PRELOAD=$PWD/libacchost.so "$devcheck" run --require witness --json report.json -- ./scenario_openacc "$@"
}

test_openacc_is_witnessed_on_every_device() {
    expect_status 0 with_openacc
    expect_json report.json '[.launches, .witnessed, .findings, .witnesses]' '[24,24,[],["openacc"]]'
}

test_openacc_shows_a_wrong_device_and_a_wrong_queue() {
    local rule
    for rule in device-mismatch stream-mismatch; do
        expect_status 1 with_openacc --kokkos-device-id=3 --plant=$rule
        expect_json report.json '[.findings[] | [.rule, .ordinal]] | unique' "[[\"$rule\",3]]"
    done
}

run_tests
