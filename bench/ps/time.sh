#!/usr/bin/env bash
# time.sh DEVCHECK LIBRARIES: times `devcheck ps` on a simulated node with 8 GPUs, which 500 ranks
# of one launch hold. They are sleeping processes that have loaded the stand-in driver.
set -euo pipefail
devcheck=$(realpath "$1")
LD_LIBRARY_PATH=$(dirname "$(realpath -s "$2")")
export LD_LIBRARY_PATH DEVCHECK_SIM_GPUS=8
ranks=() holders=()
trap 'kill "${ranks[@]}"' EXIT
for rank in {0..499}; do
    LD_PRELOAD=libcuda.so.1 SLURM_JOB_ID=1 SLURM_STEP_ID=0 SLURM_LOCALID=$rank SLURM_PROCID=$rank \
        SLURM_STEP_NUM_TASKS=500 SLURM_STEP_TASKS_PER_NODE=500 sleep 600 &
    ranks+=($!) holders+=("$((rank % 8)):$!")
done
for rank in "${ranks[@]}"; do
    until grep -q libcuda "/proc/$rank/maps"; do sleep 0.1; done
done
DEVCHECK_SIM_PROCESSES=$(IFS=, && echo "${holders[*]}")
export DEVCHECK_SIM_PROCESSES
TIMEFORMAT='ps: %R s, of which %U s user and %S s system'
time "$devcheck" ps --json /dev/null | sed -n '1,2p;$p'
