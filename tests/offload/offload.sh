# shellcheck shell=bash disable=SC2154
# What the tests of SYCL and of OpenMP target share. Each runs on a real runtime with four devices.
# shellcheck source=tests/harness/harness.sh
. tests/harness/harness.sh
prefix=$root/packaging/prefix
devcheck=$prefix/bin/devcheck scenario=$prefix/lib/devcheck/gpu_tests/scenario_$runtime
# shellcheck disable=SC2034 # for the tests
users_tool=$root/tests/offload/libusers_tool.so

test_gpu_tests_finds_four_devices_and_catches_each_defect() {
    expect_status 0 "$prefix/lib/devcheck/gpu_tests/gpu_tests"
    expect_text stdout "$title: 4 devices"
    expect_text stdout 'catches a planted device-mismatch'
}

test_a_wrong_device_is_named_with_the_right_one() {
    expect_status 1 "$devcheck" run --require witness --json report.json -- \
        "$scenario" --kokkos-device-id=3 --plant=device-mismatch
    expect_json report.json '[.findings[] | select(.rule == "device-mismatch") | .ordinal] | unique' '[3]'
}

test_loaded_by_hand_it_names_what_is_missing() {
    local variable
    KOKKOS_TOOLS_LIBS=$prefix/lib/libdevcheck.so expect_status 0 "$scenario"
    for variable in "${variables[@]}"; do expect_text stderr "$variable"; done
}

test_probe_counts_and_chooses_as_kokkos_does() {
    expect_status 0 "$devcheck" probe --backend "$runtime" num_devices
    expect_equal "$(<stdout)" 4
    OMPI_COMM_WORLD_LOCAL_RANK=6 expect_status 0 "$devcheck" probe --backend "$runtime" device_id
    expect_equal "$(<stdout)" 2
}
