#!/usr/bin/env bash
# The contract on the stand-in. `bazel run //gpu_tests/sim/contract` checks a real driver.
. tests/harness/harness.sh
. gpu_tests/sim/sim.sh
contract=$root/gpu_tests/sim/contract/contract

virtual() { env LD_PRELOAD="$root/src/inprocess/virtual/libdevcheck_virtual.so" DEVCHECK_VIRTUAL_GPUS="$1" "${@:2}"; }

test_simulated_devices_keep_it() {
    for count in 1 8 128; do
        simulate cuda $count
        expect_status 0 "$contract"
        expect_text stdout "0 failed, on $count x Simulated GPU"
    done
}

test_virtual_devices_keep_it() {
    for real_and_virtual in 1:1 1:4 3:8 4:2 1:128; do
        simulate cuda "${real_and_virtual%:*}"
        expect_status 0 virtual "${real_and_virtual#*:}" "$contract"
        expect_text stdout "0 failed, on ${real_and_virtual#*:} x Simulated GPU (virtual)"
    done
}

test_masked_virtual_devices_keep_it() {
    simulate cuda 1
    CUDA_VISIBLE_DEVICES=3,1,2 expect_status 0 virtual 4 "$contract"
    expect_text stdout '0 failed, on 3 x'
}

test_each_fault_breaks_it() {
    simulate cuda 2
    for fault in wrong-device wrong-current wrong-memory lost-launch subscriber-taken \
        fail:launch fail:cuptiGetStreamIdEx fail:cuptiGetDeviceId; do
        DEVCHECK_SIM_FAULT=$fault expect_status 1 "$contract"
    done
}

test_no_device_is_no_pass() {
    simulate cuda 0
    expect_status 3 "$contract"
}

run_tests
