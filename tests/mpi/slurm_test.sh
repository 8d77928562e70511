#!/usr/bin/env bash
# `probe`, `bind`, `run`, `ps` and the guard under a real Slurm, over stand-in GPUs.
if [[ ! ${IN_NAMESPACES:-} ]]; then
    if ((EUID != 0)) || ! hash slurmctld slurmd srun munged ip; then
        echo "This test needs root, and Debian's slurm-wlm and iproute2."
        exit 1
    fi
    # Nothing outside can be reached from here, and all that is started here ends with it.
    IN_NAMESPACES=1 exec unshare --net --pid --fork --kill-child --mount-proc bash "$0" "$@"
fi
ip link set lo up
# With no address but 127.0.0.1, getaddrinfo() tells Slurm that there is no IPv4.
ip address add 127.0.0.2/8 dev lo

# shellcheck source=tests/mpi/job.sh
. tests/mpi/job.sh
# shellcheck source=tests/mpi/slurm.sh
. tests/mpi/slurm.sh
# shellcheck source=tests/command/ps/running.sh
. tests/command/ps/running.sh
simulate "$vendor" 4
trap 'stop_slurm; rm -rf "$scratch"' EXIT
start_slurm "$scratch" || fail "Slurm did not start: $(tail "$scratch"/*.log)"

test_probe_shows_what_slurm_gives_each_task() {
    launch=(srun -n 4 --gpus-per-task=1)
    job 0 "$devcheck" probe --json -
    expect_probes '"\(.launcher) \(.local_rank)/\(.local_size) \(.gpus | length)"' \
        '["slurm 0/4 1","slurm 1/4 1","slurm 2/4 1","slurm 3/4 1"]'
    expect_distinct_gpus 4
}

test_bind_deals_out_the_gpus_of_the_step() {
    launch=(srun -n 3 --gpus=4)
    job 0 "$devcheck" bind -- "$devcheck" probe --json -
    expect_probes '.gpus[].pci[5:7]' '["01","02","03"]'
    launch=(srun -n 3 --gpus=2)
    job 1 "$devcheck" bind -- true
    launch=(srun -n 4 --gpus-per-task=1)
    job 0 "$devcheck" bind -- "$devcheck" probe
    expect_distinct_gpus 4
}

test_run_is_clean_with_a_gpu_for_each_task_even_if_nothing_is_exported() {
    launch=(srun -n 4 --gpus-per-task=1 --export=NONE
        /usr/bin/env "LD_LIBRARY_PATH=$LD_LIBRARY_PATH" DEVCHECK_SIM_GPUS=4)
    checked_job 0 --strict -- "$app"
    expect_json run.json '[.nodes[].processes[].used[].ordinal]' '[0,0,0,0]'
    expect_json run.json '[.nodes[].processes[].used[].uuid] | unique | length' 4
}

test_run_finds_tasks_on_one_gpu_and_bind_mends_it() {
    launch=(srun -n 4 --gpus=4)
    checked_job 1 -- "$app" --kokkos-device-id=0
    expect_shared '[["error",[0,1,2,3]]]'
    checked_job 0 --strict -- "$devcheck" bind -- "$app" --kokkos-device-id=0
    expect_distinct_gpus 4
}

test_a_gpu_that_the_step_was_not_given_is_a_warning() {
    launch=(srun -n 2 --gpus=2)
    checked_job 0 --strict --allow fence-without-device -- "$app"
    checked_job 1 --strict --allow fence-without-device -- env "$mask=2,3" "$app"
    expect_json run.json '[.findings[].rule] | unique' '["outside-allocation"]'
}

test_mpirun_in_an_allocation_is_clean() {
    launch=(salloc -n 4 --gpus=4 srun -n 1 --gpus=4 mpirun --mca ras ^slurm --mca plm ^slurm --oversubscribe --bind-to none -n 4)
    checked_job 0 --strict --allow fence-without-device -- "$app"
    expect_distinct_gpus 4
}

test_ps_joins_a_running_job() {
    srun -n 2 --gpus=4 sh -c "echo \$\$ >pid.\$SLURM_PROCID; echo \$SLURM_JOB_ID >id; exec '$app' --device=1 $stop_itself" >/dev/null &
    local running=$! rank
    for rank in 0 1; do
        wait_until test -s pid.$rank
        wait_until_stopped "$(<pid.$rank)"
    done
    launch=(srun --overlap --jobid "$(<id)" -n 2)
    job 0 "$devcheck" ps --json now
    xargs kill -CONT < <(cat pid.?)
    wait $running
    expect_status 1 "$devcheck" report --json run.json now.?
    expect_shared '[["error",[0,1]]]'
    expect_text stdout 'srun --gpus-per-task=1'
}

test_the_batch_script_of_the_tutorial() {
    ln -s "$app" saxpy
    PATH=${devcheck%/*}:$PATH expect_status 0 sbatch --wait "$root/examples/saxpy/job.sbatch"
    expect_equal "$(grep -o 'GPU-[0-9a-f-]*' saxpy.log | sort -u | wc -l)" 4
    expect_text saxpy.log 'verdict: clean'
    expect_text run-*.html '4 ranks on 1 node'
}

test_the_guard_counts_by_uuid() {
    launch=(srun --mpi=pmix -n 4 --gpus-per-task=1)
    job 0 "$guarded"
    expect_ranks ordinal '[0,0,0,0]'
    expect_json ranks.json 'map(.uuid) | unique | length' 4
    launch=(srun --mpi=pmix -n 3 --gpus=2)
    job 0 "$guarded"
    expect_ranks status '[1,1,1]'
}

run_tests
