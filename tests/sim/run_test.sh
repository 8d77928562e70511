#!/usr/bin/env bash
# `devcheck run --simulate` on programs that were linked with another runtime than the stand-in.
. tests/harness/harness.sh
here=$root/tests/sim
program=$here/program
unset CUDA_VISIBLE_DEVICES HIP_VISIBLE_DEVICES ROCR_VISIBLE_DEVICES

run() { "$root/packaging/prefix/bin/devcheck" run "$@"; }

# What the program printed on the node, whatever the verdict on so little work.
expect_output() {
    run --simulate "$2" --error-exitcode 9 -- "${@:3}" >stdout 2>stderr || fail "${*:3} failed"
    expect_equal "$(<stdout)" "$1"
}

expect_missing() {
    rm -rf out
    expect_status 3 run --simulate "$2" --out out -- "${@:3}"
    expect_equal "$(<out/missing-calls)" "$1"
    expect_equal "$(grep -c "simulated node: .*$1" stderr)" 1
}

test_an_rpath_does_not_win() {
    expect_equal "$("$program")" 99
    expect_output 4 cuda:4 "$program"
    expect_output 128 ' CUDA : 128 ' "$program"
    CUDA_VISIBLE_DEVICES=2,0 expect_output 2 cuda:4 "$program"
}

test_a_path_does_not_win() {
    expect_equal "$("$program" "$here/wheel/libcudart-0123abcd.so.13" cudaGetDeviceCount)" 99
    expect_output 3 cuda:3 "$program" "$here/wheel/libcudart-0123abcd.so.13" cudaGetDeviceCount
}

test_a_wheels_own_runtime_does_not_win() {
    expect_equal "$("$program" "$here/libextension.so" count_from_extension)" 99
    expect_output 3 cuda:3 "$program" "$here/libextension.so" count_from_extension
}

test_every_release_is_served() {
    expect_output 12090 cuda:1 "$program" libcudart.so.12 cudaRuntimeGetVersion
    expect_output 13000 cuda:1 "$program" libcudart.so.13 cudaRuntimeGetVersion
    expect_output 13000 cuda:1 "$program" libcudart.so cudaRuntimeGetVersion
    for major in 5 6 7; do
        expect_output "${major}0000000" hip:1 "$here/unlinked" "libamdhip64.so.$major" hipRuntimeGetVersion
        expect_output 8 hip:8 "$here/unlinked" "/opt/rocm/lib/libamdhip64.so.$major" hipGetDeviceCount
    done
}

# In glibc 2.31, for one, its calls crash an auditor that is starting.
test_the_auditor_keeps_clear_of_libdl() {
    nm -D --undefined-only "$root/packaging/prefix/lib/devcheck/sim/cuda/libdevcheck_sim.so" >imports
    expect_text imports dl_iterate_phdr
    expect_equal "$(grep -E ' dl[a-z]' imports || true)" ''
}

test_a_missing_call_is_named() {
    expect_missing cudaMallocArray cuda:2 "$program" listed
    expect_missing cudaCallOfTheFuture cuda:2 "$program" future
    expect_missing cudaMallocArray cuda:2 "$program" libcudart.so.12 cudaMallocArray
    expect_output 2 cuda:2 "$program" by-name cuDeviceGetCount
    expect_missing cuArrayCreate_v2 cuda:2 "$program" by-name cuArrayCreate
}

test_a_missing_call_is_said_once_and_cannot_be_hidden() {
    # shellcheck disable=SC2016 # for the inner shell
    expect_missing cudaMallocArray cuda:2 sh -c 'for rank in 1 2 3; do "$0" listed & done; wait' "$program"
}

test_the_other_vendors_program_is_named() {
    expect_missing libcudart.so.13 hip:2 "$program"
}

test_a_report_says_simulated() {
    expect_status 0 run --simulate cuda:4 --json report.json -- "$root/gpu_tests/sim/cuda_app"
    expect_json report.json .simulated true
    expect_text stderr simulated
}

test_uuids_follow_the_host_unless_a_node_is_named() {
    local app=$root/gpu_tests/sim/cuda_app uuid='.nodes[0].gpus[0].uuid'
    expect_status 0 run --simulate cuda:1 --json host.json -- "$app"
    DEVCHECK_SIM_NODE=0 expect_status 0 run --simulate cuda:1 --json zero.json -- "$app"
    expect_json zero.json "$uuid" '"GPU-14009a66-628f-145b-7b72-a25d0c18e932"'
    expect_json host.json "$uuid == $(jq "$uuid" zero.json)" false
}

test_a_bad_node_is_refused() {
    for node in '' cuda 4 cuda: sycl:2 cuda:-1 cuda:4x cuda:2,hip:2; do
        expect_status 2 run --simulate "$node" -- true
        expect_text stderr 'write cuda:N or hip:N'
    done
    for node in cuda:0 hip:129; do
        expect_status 2 run --simulate $node -- true
        expect_text stderr 'from 1 to 128'
    done
    expect_status 2 run --simulate hip:2 --virtual-gpus 2 -- true
}

run_tests
