#!/usr/bin/env bash
# Why a job is slow, under real launchers: each rule fires in one job and is quiet in another.
# shellcheck source=tests/mpi/job.sh
. tests/mpi/job.sh

# The first two CPUs that this test may use. On a machine with one, both are that one.
mapfile -t allowed < <(awk -F '[:,]' '/^Cpus_allowed_list/ { for (i = 2; i <= NF; i++) {
    n = split($i, ends, "-"); for (cpu = ends[1] + 0; cpu <= ends[n] + 0; cpu++) print cpu } }' \
    /proc/self/status)
first=${allowed[0]} second=${allowed[1]:-$first}
unset OMP_NUM_THREADS

# expect_advice RULE LIST: the ranks that each piece of it names.
expect_advice() { expect_json run.json "[.advice[] | select(.rule == \"$1\").ranks]" "$2"; }

test_idle_and_unused_gpus() {
    one_node 4 2
    checked_job 0 --allow fence-without-device -- "$app" --kernels=0
    expect_advice gpu-unused '[[0,1]]'
    checked_job 0 --allow fence-without-device --strict -- "$app"
    expect_json run.json '[.verdict, (.headline | endswith("2 GPUs are idle")), (.advice[] | select(.rule == "gpu-idle").idle)]' \
        '["clean",true,2]'
    expect_advice gpu-unused '[]'
    checked_job 1 --deny gpu-idle -- "$app"
    expect_json run.json '[.findings[] | select(.severity == "error").rule]' '["gpu-idle"]'
    one_node 2 2
    checked_job 0 --deny gpu-idle,gpu-unused -- "$app"
}

test_ranks_on_one_core() {
    one_node 2 2
    checked_job 0 -- taskset -c "$first" "$app"
    expect_advice cpus-shared '[[0,1]]'
    expect_text stderr '1 CPU for 2 threads'
    one_node 1 1
    checked_job 0 --deny cpus-shared -- taskset -c "$first" "$app"
    OMP_NUM_THREADS=4 checked_job 1 --deny cpus-shared -- taskset -c "$first" "$app"
}

test_cpus_far_from_the_gpu() {
    one_node 2 1
    DEVCHECK_SIM_CPUS=$((second + 1)):$first checked_job 0 -- taskset -c "$first" "$app"
    expect_advice far-cpus '[[0]]'
    DEVCHECK_SIM_CPUS=$first:$((second + 1)) checked_job 0 --deny far-cpus -- taskset -c "$first" "$app"
}

test_a_gpu_that_the_scheduler_did_not_give() {
    one_node 4 1
    export SLURM_GPUS_ON_NODE=1 SLURM_JOB_GPUS=2
    checked_job 1 --strict -- env "$mask=3" "$app"
    expect_json run.json '[.findings[].rule]' '["outside-allocation"]'
    checked_job 0 --deny outside-allocation -- env "$mask=2" "$app"
    one_node 1 1 # a control group shows only that GPU, as number 0
    checked_job 0 --deny outside-allocation -- env "$mask=0" "$app"
}

test_another_job_on_the_gpu() {
    export DEVCHECK_SIM_NODE=$$
    one_node 2 1
    DEVCHECK_SIM_PROCESSES=0:$$ checked_job 0 -- "$app"
    expect_advice gpu-contended '[[0]]'
    expect_text stderr "process $$"
    DEVCHECK_SIM_PROCESSES=1:$$ checked_job 0 --deny gpu-contended -- "$app"
}

run_tests
