#!/usr/bin/env bash
# gpu_tests --virtual-gpus, over one simulated CUDA device.
. tests/harness/harness.sh
. gpu_tests/tests/install.sh

test_four_virtual_devices_show_every_defect() {
    install_on cuda 1
    expect_status 0 "$gpu_tests" --virtual-gpus 4
    expect_equal "$(grep -c '^  device [0-3] .*(virtual)' stdout)" 4
    expect_equal "$(grep -c 'ok .*catches a planted' stdout)" 10
    expect_text stdout 'not run masks: '
    expect_no_text stdout 'VISIBLE_DEVICES='
    expect_status 1 "$gpu_tests" --virtual-gpus 4 --plant fence-without-device
}

run_tests
