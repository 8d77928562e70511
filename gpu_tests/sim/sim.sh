# shellcheck shell=bash
# For tests on the harness that have //src/sim:cuda or :hip in their data.

# simulate cuda|hip COUNT: programs started from here on see a node with COUNT simulated GPUs.
simulate() {
    # shellcheck disable=SC2154 # the harness sets root
    export LD_LIBRARY_PATH=$root/src/sim/$1 DEVCHECK_SIM_GPUS=$2
    unset CUDA_VISIBLE_DEVICES HIP_VISIBLE_DEVICES ROCR_VISIBLE_DEVICES
}
