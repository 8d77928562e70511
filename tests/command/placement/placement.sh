# shellcheck shell=bash
# What the tests of `assign` and `bind` share.
# shellcheck source=tests/harness/harness.sh
. tests/harness/harness.sh
export DEVCHECK_CLAIMS=claims # each test has its own, in its directory
devcheck=$root/src/cli/devcheck

# expect_assign STATUS GPUS RULES [VARIABLE=VALUE...] OPTION...: each rank's GPU, with "-" for null,
# and the rules that fire. The JSON is left in the file stdout.
expect_assign() {
    local status=$1 gpus=$2 rules=$3 variables=() got
    shift 3
    while [[ ${1:-} == [A-Z]*=* ]]; do variables+=("$1") && shift; done
    expect_status "$status" env "${variables[@]}" "$devcheck" assign --json - "$@"
    got=$(jq -r '([.ranks[] | "\(.gpu // "-")\(if .tile then ".\(.tile)" else "" end)"] | join(",")) +
        " " + ([.findings[].rule] | unique | join(","))' stdout)
    [[ $got == "$gpus $rules" ]] || fail "got '$got', expected '$gpus $rules': ${variables[*]} $*"
}

# expect_bound MASKS [VARIABLE=VALUE...] OPTION...: the masks that the command is given.
expect_bound() {
    local masks=$1 variables=()
    shift
    while [[ ${1:-} == [A-Z]*=* ]]; do variables+=("$1") && shift; done
    expect_status 0 env "${variables[@]}" "$devcheck" bind "$@" -- env
    expect_equal "$(grep -E '^(.*_VISIBLE_DEVICES|ZE_AFFINITY_MASK|GPU_DEVICE_ORDINAL)=' stdout)" "$masks"
}

# topology APIS PACKAGES CORES THREADS GPUS...: hwloc XML of a node with one NUMA domain of CORES cores
# for each of GPUS, a comma list of the GPUs there, or "-". APIS is a comma list of cuda, nvml, rsmi, ze
# and opencl, or "pci" for NVIDIA cards that only the bus shows. GPU N has PCI domain N. With PARTITIONS,
# each card is that many GPUs.
topology() {
    awk -v apis="$1" -v packages="$2" -v cores="$3" -v threads="$4" -v domains="${*:5}" \
        -v partitions="${PARTITIONS:-1}" -f "$root/tests/command/placement/topology.awk"
}
