#!/usr/bin/env bash
# The installed gpu_tests, as nvcc or hipcc built it, on a simulated node of VENDOR's devices.
. tests/harness/harness.sh
. gpu_tests/tests/install.sh

# expect_failure PATTERN OPTION...: gpu_tests fails, and a failed check matches PATTERN.
expect_failure() {
    expect_status 1 "$gpu_tests" "${@:2}"
    grep -q "FAILED.*$1" stdout || fail "no failed check says '$1'"
}

test_passes_on_eight_devices() {
    install_on "$VENDOR" 8
    expect_status 0 "$gpu_tests"
    expect_equal "$(grep -c '^  device [0-7]  GPU-' stdout)" 8
    local type
    type=$([[ $VENDOR == cuda ]] && echo 02 || echo 03)
    grep -Eq "ok +second thread +0x${type}0e0028 +0x${type}0e0028 +7 " stdout || fail 'no last stream'
    expect_equal "$(grep -c 'ok .*catches a planted' stdout)" 10
    expect_text stdout '=7,0: devices 2 (reference 2, probe 2), current 0 (probe 0)'
    expect_text stdout 'sees 120 launches of 120'
    expect_text stdout 'gpu_tests: 56 passed, 0 failed, 1 not run'
}

test_a_sampling_witness_catches_each_planted_defect() {
    install_on "$VENDOR" 4
    local rule options
    for rule in {device,type,stream}-mismatch field-overflow unpaired-event default-instance \
        {fence,kernel}-without-device type-in-device-field foreign-memory; do
        options=(--strict --witness sample --out "$rule")
        [[ $rule != default-instance ]] || options+=(--forbid-default-instance)
        expect_status 1 "${gpu_tests%/lib/*}/bin/devcheck" run "${options[@]}" -- \
            "${gpu_tests%/*}/scenario_$VENDOR" --kokkos-device-id=3 --plant="$rule"
        expect_text stderr "[$rule]"
    done
}

test_one_device_leaves_three_defects_unseen() {
    install_on "$VENDOR" 1
    expect_status 0 "$gpu_tests"
    expect_text stdout 'not run fence-without-device cannot show on device 0'
    expect_text stdout 'gpu_tests: 18 passed, 0 failed, 4 not run'
}

test_keeps_to_the_mask_ignores_other_settings_and_leaves_nothing() {
    install_on "$VENDOR" 4
    CUDA_VISIBLE_DEVICES=3,1 KOKKOS_DEVICE_ID=1 SLURM_LOCALID=1 KOKKOS_TOOLS_LIBS=/absent.so \
        DEVCHECK_FORBID_DEFAULT_INSTANCE=1 DEVCHECK_VIRTUAL_GPUS=3 TMPDIR=$PWD expect_status 0 "$gpu_tests"
    expect_equal "$(echo *)" 'moved prefix stderr stdout'
    expect_equal "$(grep -c '^  device ' stdout)" 2
}

test_fails_with_each_planted_defect() {
    install_on "$VENDOR" 8
    expect_failure 'id names another device than the witness' --plant device-mismatch
    expect_failure 'another backend' --plant type-mismatch
    expect_failure 'different streams' --plant stream-mismatch
    expect_failure 'no instance' --plant field-overflow
    expect_failure 'another kind of callback' --plant unpaired-event
    expect_failure 'finds nothing' --plant default-instance
    local rule
    for rule in fence-without-device kernel-without-device type-in-device-field; do
        expect_failure "$rule" --plant "$rule"
    done
}

test_128_devices_fill_the_device_field() {
    install_on "$VENDOR" 128
    expect_status 0 "$gpu_tests"
    grep -Eq 'ok +second thread +0x0[23]fe0280 ' stdout || fail 'no last stream'
}

test_launches_that_fail_give_no_overhead() {
    install_on "$VENDOR" 1
    DEVCHECK_SIM_FAULT=fail:launch expect_failure 'launches are timed with no tool' --overhead
}

test_an_allowed_defect_passes() {
    install_on "$VENDOR" 2
    expect_status 0 "$gpu_tests" --plant fence-without-device --allow fence-without-device
}

test_fails_with_each_fault_of_the_node() {
    install_on "$VENDOR" 8
    DEVCHECK_SIM_FAULT=wrong-device expect_failure "another device than the memory's owner"
    DEVCHECK_SIM_FAULT=wrong-memory expect_failure "another device than the memory's owner"
    DEVCHECK_SIM_FAULT=wrong-current expect_failure 'another device than was selected'
    DEVCHECK_SIM_FAULT=lost-launch expect_failure 'does not hold what its kernels'
    DEVCHECK_SIM_FAULT=fail:launch expect_failure 'runs to its end'
    expect_text stdout "${VENDOR}LaunchKernel failed"
    if [[ $VENDOR == cuda ]]; then
        DEVCHECK_SIM_FAULT=subscriber-taken expect_failure 'before a witness'
        expect_text stdout 'no witness: '
    fi
}

run_tests
