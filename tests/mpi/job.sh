# shellcheck shell=bash disable=SC2034,SC2154
# Real MPI jobs on loopback. A test's arguments are the MPI's name, its launcher and the GPU vendor.
# shellcheck source=tests/harness/harness.sh
. tests/harness/harness.sh
# shellcheck source=gpu_tests/sim/sim.sh
. gpu_tests/sim/sim.sh

mpi=$1 launcher=$2 vendor=$3
devcheck=$root/packaging/prefix/bin/devcheck
guarded=$root/tests/mpi/guarded_$mpi
app=$root/gpu_tests/sim/${vendor}_app
mask=CUDA_VISIBLE_DEVICES
[[ $vendor == cuda ]] || mask=ROCR_VISIBLE_DEVICES
# shellcheck disable=SC2016 # for the ranks' shells
{
    world_rank='${OMPI_COMM_WORLD_RANK:-${PMI_RANK:-$SLURM_PROCID}}'
    local_rank='${OMPI_COMM_WORLD_LOCAL_RANK:-${MPI_LOCALRANKID:-$SLURM_LOCALID}}'
}

# Short, since Open MPI's sockets lie in it.
scratch=$(mktemp -d /tmp/devcheck.XXXXXX)
trap 'rm -rf "$scratch"' EXIT

# Loopback only, and gentle on a machine with fewer cores than ranks. Over UCX's TCP, MPICH 4.0 now
# and then hangs in MPI_Finalize.
site_settings=(
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_pml=ob1
    'OMPI_MCA_btl=self,tcp' OMPI_MCA_btl_tcp_if_include=lo OMPI_MCA_oob_tcp_if_include=lo
    OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_odls_base_sigkill_timeout=0
    'UCX_TLS=self,sysv' HWLOC_PLUGINS_PATH=/nonexistent
)
export "${site_settings[@]}" TMPDIR=$scratch HOME=$scratch DEVCHECK_CLAIMS=$scratch/claims

# one_node GPUS RANKS: sets `launch` to the words that start such a job.
one_node() {
    simulate "$vendor" "$1"
    launch=("$launcher" -launcher fork -iface lo -n "$2")
    [[ $mpi == mpich ]] || launch=("$launcher" --oversubscribe --bind-to none -n "$2")
}

# two_nodes GPUS GPUS: the same for four ranks dealt round, so that 0 and 2 are on the first node.
two_nodes() {
    local node=1 gpus
    for gpus; do
        node=$((node + 1))
        printf '%s\n' "${site_settings[@]}" "HOME=$scratch" "TMPDIR=$(mktemp -d)" \
            "LD_LIBRARY_PATH=$root/src/sim/$vendor" \
            "DEVCHECK_SIM_GPUS=$gpus" "DEVCHECK_SIM_NODE=$node" \
            "DEVCHECK_CLAIMS=$scratch/claims.$node" >"$scratch/node.$node"
    done
    cp -f "$root/tests/mpi/remote_shell.sh" "$scratch"
    launch=("$launcher" -launcher rsh -launcher-exec "$scratch/remote_shell.sh" -iface lo
        -hosts '127.0.0.2,127.0.0.3' -n 4)
    [[ $mpi == mpich ]] || launch=("$launcher" --mca plm_rsh_agent "$scratch/remote_shell.sh"
        --host '127.0.0.2:2,127.0.0.3:2' --map-by node --bind-to none -n 4)
}

# wrap SHELL_CODE: from now on each rank runs that first, as in a site's wrapper script.
wrap() { launch+=(bash -c "$1; exec \"\$@\"" wrapper); }

# job STATUS COMMAND...: runs it on every rank. A hang shows as status 124.
job() {
    rm -f rank.*.json
    expect_status "$1" timeout -k 5 60 "${launch[@]}" "${@:2}" </dev/null
}

# checked_job STATUS [RUN_OPTION...] -- COMMAND...: the same under `devcheck run`, into run.json.
checked_job() {
    local status=$1 options=()
    while shift && [[ $1 != -- ]]; do options+=("$1"); done
    expect_status "$status" timeout -k 5 60 "$devcheck" run --json run.json "${options[@]}" -- \
        "${launch[@]}" "${@:2}" </dev/null
}

# expect_ranks KEY LIST: what the ranks of `guarded` wrote, in their order.
expect_ranks() {
    jq -s . rank.*.json >ranks.json
    expect_json ranks.json "map(.$1)" "$2"
}

# expect_distinct_gpus COUNT: among the UUIDs on standard output.
expect_distinct_gpus() {
    expect_equal "$(grep -o 'GPU-[0-9a-f-]*' stdout | sort -u | wc -l)" "$1"
}

# expect_probes FILTER LIST: of what the ranks' `probe --json -` printed, in their order.
expect_probes() {
    jq -s 'sort_by(.world_rank)' stdout >probes.json
    expect_json probes.json "map($1)" "$2"
}

# expect_shared LIST: the severity and the ranks of each gpu-shared finding.
expect_shared() {
    expect_json run.json \
        '[.findings[] | select(.rule == "gpu-shared") | [.severity, (.ranks | sort)]] | sort' "$1"
}
