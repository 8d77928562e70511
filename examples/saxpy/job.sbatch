#!/bin/bash
#SBATCH --nodes=1
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-node=4
#SBATCH --time=00:05:00
#SBATCH --output=saxpy.log

# Every node must be able to read devcheck and to write to the run directory.
run=run-$SLURM_JOB_ID

devcheck run --out "$run" --html "$run.html" --require witness -- \
    srun devcheck bind -- ./saxpy
