#!/usr/bin/env bash
# Virtual GPUs as a user meets them, over one simulated GPU. The contract test covers their calls.
. tests/harness/harness.sh
. gpu_tests/sim/sim.sh
prefix=$root/packaging/prefix
app=$root/gpu_tests/sim/cuda_app
library=$prefix/lib/devcheck/libdevcheck_virtual.so
simulate cuda 1

preloaded() { env LD_PRELOAD="$library" "$@"; }
run_on_four() { "$prefix/bin/devcheck" run --virtual-gpus 4 --json report.json -- "$@"; }

test_one_gpu_hides_the_fence_defect_and_four_show_it() {
    expect_status 0 "$prefix/bin/devcheck" run --json report.json -- "$app"
    expect_json report.json '[.virtual, .findings]' '[false,[]]'
    expect_status 0 run_on_four "$app" --kokkos-device-id=3
    expect_json report.json '[.virtual, .findings[].rule]' '[true,"fence-without-device"]'
    expect_text stderr virtual
}

test_a_wrong_id_is_caught() {
    expect_status 1 run_on_four "$app" --kokkos-device-id=3 --claim=0
    expect_json report.json '[.findings[].rule]' '["device-mismatch"]'
}

test_one_process_drives_every_device() {
    expect_status 0 run_on_four "$app" --every-device
    expect_json report.json '[.nodes[].processes[].used[].uuid] | unique | length' 4
    expect_json report.json '.witnessed' 15
}

test_a_program_that_never_names_a_device_is_on_the_first_that_its_mask_leaves() {
    expect_status 0 run_on_four env CUDA_VISIBLE_DEVICES=2 "$root/tests/inprocess/runtime/plain_cuda" default
    expect_json report.json '[.virtual, .nodes[].processes[].used[].uuid[:8]]' '[true,"GPU-dc02"]'
}

test_a_static_runtime_is_out_of_reach_and_keeps_its_mask() {
    expect_status 3 run_on_four "$root/gpu_tests/sim/static_cuda_app"
    expect_text stderr static
    simulate cuda 2
    export CUDA_VISIBLE_DEVICES=1
    expect_equal "$(preloaded DEVCHECK_VIRTUAL_GPUS=4 "$root/gpu_tests/sim/static_cuda_app")" "$("$app")"
}

test_a_gpu_has_one_uuid_under_every_mask() {
    export DEVCHECK_VIRTUAL_GPUS=4
    read -r _ _ _ uuid < <(preloaded "$app" --device=2)
    [[ $uuid == GPU-dc02* ]]
    for mask in 2 2,0 "$uuid" GPU-dc02; do
        expect_equal "$(preloaded CUDA_VISIBLE_DEVICES="$mask" "$app")" "ordinal 0 uuid $uuid"
    done
    expect_status 1 preloaded CUDA_VISIBLE_DEVICES=MIG-1234 "$app"
    expect_text stderr cudaErrorNoDevice
}

test_the_real_gpus_have_a_mask_of_their_own() {
    expect_status 0 preloaded DEVCHECK_VIRTUAL_GPUS=4 DEVCHECK_REAL_GPUS=0 "$app" --device=3
    expect_status 1 preloaded DEVCHECK_VIRTUAL_GPUS=4 DEVCHECK_REAL_GPUS=1 "$app"
    expect_text stderr cudaErrorNoDevice
}

test_the_count_as_people_type_it() {
    for count in ' 4' $'4\r' +4 04; do
        expect_status 0 preloaded DEVCHECK_VIRTUAL_GPUS="$count" "$app" --device=3
    done
    for count in '' 0 four 129 -1; do
        expect_equal "$(preloaded DEVCHECK_VIRTUAL_GPUS="$count" "$app" 2>stderr)" "$("$app")"
        [[ $count == '' || $count == 0 ]] || expect_text stderr "DEVCHECK_VIRTUAL_GPUS is '$count'"
    done
}

test_a_context_that_cannot_be_made_is_the_programs_error() {
    expect_status 1 preloaded DEVCHECK_VIRTUAL_GPUS=4 DEVCHECK_SIM_FAULT=fail:cuCtxCreate_v2 "$app" --device=1
    expect_text stderr cudaErrorUnknown
}

test_an_installation_under_a_path_with_blanks() {
    cp -rL "$prefix" 'my tools'
    expect_status 0 'my tools/bin/devcheck' run --virtual-gpus 4 --json report.json -- "$app" --device=0
    expect_json report.json .virtual true
}

test_launchers_see_their_environment_and_load_no_driver() {
    export DEVCHECK_VIRTUAL_GPUS=4 CUDA_VISIBLE_DEVICES=3
    expect_equal "$(preloaded printenv CUDA_VISIBLE_DEVICES)" 3
    expect_equal "$(preloaded TZ=AAA-5 date +%z)" +0500
    preloaded cat /proc/self/maps >maps
    expect_text maps libdevcheck_virtual
    expect_no_text maps libcuda
}

run_tests
