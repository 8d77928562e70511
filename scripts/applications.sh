#!/usr/bin/env bash
# Check two real Kokkos applications from PyPI on the simulated node.
# shellcheck source=scripts/lib/common.sh
. "$(dirname "$0")/lib/common.sh"

(($# == 0)) || die "applications takes no arguments"
requirements=tests/applications/requirements.txt
prefix=bazel-bin/packaging/prefix
device=2

install_applications() {
    python3 -m pip --version &>/dev/null || need_packages python3-pip
    packages=$tools/applications-$({ python3 -V && cat $requirements; } | cksum | cut -d' ' -f1)
    [[ ! -e $packages/.complete ]] || return 0
    say "installing from PyPI into $packages"
    rm -rf "$packages"
    python3 -m pip install -q --no-deps --only-binary=:all: --target "$packages" -r $requirements >&2
    touch "$packages/.complete"
}

# Kokkos leaves the device out of its fences, so that one finding is true. The node counts the launches
# itself, apart from the witness.
is_judged_rightly() {
    # shellcheck disable=SC2016 # for jq
    jq -e --argjson device $device --argjson early "$2" --slurpfile counted "$1/launches" '
        .simulated and .status == 0 and (.incomplete | not)
        and .launches > 0 and [.launches + $early] == $counted
        and [.nodes[].processes[].used[].ordinal] == [$device]
        and (["device-mismatch", "stream-mismatch", "foreign-memory"] - .checked) == []
        and ([.findings[].rule] | unique) == ["fence-without-device"]' "$1/report.json" >/dev/null
}

# check NAME VENDOR REPOSITORY EARLY: Bazel notes in REPOSITORY whether it found the vendor's headers.
# EARLY launches go unseen, since a witness rests from a process's first until Kokkos loads its tool.
check() {
    local run=$runs/$1
    if ! grep -qx 'FOUND = True' "$(bazel info output_base)/external/$3/found.bzl"; then
        echo "skipped $1: there is no witness without the headers of $2"
        return
    fi
    mkdir "$run"
    if env -u CUDA_VISIBLE_DEVICES -u HIP_VISIBLE_DEVICES -u ROCR_VISIBLE_DEVICES \
        PYTHONPATH="$packages" KOKKOS_DEVICE_ID=$device DEVCHECK_SIM_LAUNCHES="$run/launches" \
        $prefix/bin/devcheck run --simulate "$2:4" --out "$run/out" --json "$run/report.json" \
        -- python3 "tests/applications/$1.py" &>"$run/log" && is_judged_rightly "$run" "$4"; then
        echo "ok      $1: $(jq -r '"Kokkos \(.kokkos[0].release), \(.launches) launches"' "$run/report.json")"
    else
        cat "$run/log" >&2
        echo "FAILED  $1"
        status=1
    fi
}

need_packages "${build_packages[@]}" jq
need_bazel
need_cuda
install_applications
bazel build --show_result=0 //packaging:runtime
runs=$(mktemp -d)
trap 'rm -r "$runs"' EXIT
status=0
check particles cuda devcheck_cuda 1 # Kokkos asks for the architecture, then clears its lock array
check qubits hip devcheck_rocm 0
exit $status
