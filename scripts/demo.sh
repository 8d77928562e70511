#!/usr/bin/env bash
# Check a real Kokkos program, then a recorded GPU run that shows a defect.
# shellcheck source=scripts/lib/common.sh
. "$(dirname "$0")/lib/common.sh"

show() {
    printf '\n$ devcheck %s\n' "$*"
    bazel-bin/packaging/prefix/bin/devcheck "$@" 2>&1
}

need_packages "${build_packages[@]}" "${kokkos_packages[@]}"
need_bazel
bazel build --show_result=0 //packaging:runtime //examples/heat

printf '\n== 1. Live: a small heat solver on the Kokkos that is installed here.\n'
run=$(mktemp -d)
trap 'rm -rf "$run"' EXIT
show run --out "$run" -- bazel-bin/examples/heat/heat

printf '\n== 2. A recording; nothing runs now. %s\n' "$(<examples/recorded-run.txt)"
show report examples/recorded-run
