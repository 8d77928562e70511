#!/usr/bin/env bash
# time.sh DEVCHECK NVML DRIVER: times `devcheck ps` on a node with 8 GPUs, which 500 ranks of one
# launch hold. They are sleeping processes that have loaded a stand-in driver. The stand-in NVML is
# given its lists, so the time is that of `ps` alone.
set -euo pipefail
devcheck=$(realpath "$1")
driver=$(realpath -s "$3")
ranks=() holders=()
trap 'kill "${ranks[@]}"' EXIT
for rank in {0..499}; do
    LD_PRELOAD=$driver SLURM_JOB_ID=1 SLURM_STEP_ID=0 SLURM_LOCALID=$rank SLURM_PROCID=$rank \
        SLURM_STEP_NUM_TASKS=500 SLURM_STEP_TASKS_PER_NODE=500 sleep 600 &
    ranks+=($!) holders+=("$((rank % 8)):$!:512")
done
for rank in "${ranks[@]}"; do
    until grep -q libcuda "/proc/$rank/maps"; do sleep 0.1; done
done
LD_LIBRARY_PATH=$(dirname "$(realpath -s "$2")")
export LD_LIBRARY_PATH NVML_MIG_INSTANCES=8 NVML_COMPUTE="${holders[*]}"
TIMEFORMAT='ps: %R s, of which %U s user and %S s system'
time "$devcheck" ps --json /dev/null | sed -n '1,2p;$p'
