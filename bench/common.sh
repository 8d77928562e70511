# shellcheck shell=bash disable=SC2034 # for the scripts
# What the benchmarks share. They start in the runfiles, where Bazel has put what they need.
set -euo pipefail
export LC_ALL=C

stop() {
    echo "${0##*/}: $*" >&2
    exit 2
}

# as_typed PATH: absolute, taken from where the user stands.
as_typed() {
    local path=$1
    [[ $path == /* ]] || path=${BUILD_WORKING_DIRECTORY:-$root}/$path
    [[ -f $path ]] || stop "there is no file '$path'"
    echo "$path"
}

root=$PWD
empty=$root/bench/libempty_tool.so
peer=$root/bench/libcupti_peer.so
sampler=$root/src/sampler/libdevcheck_sampler.so
checker=$root/src/checker/libdevcheck.so
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset "${!KOKKOS_TOOLS_@}" KOKKOS_PROFILE_LIBRARY "${!DEVCHECK_SAMPLER_@}" DEVCHECK_OUT

# tools LIST: the words that make any release of Kokkos load those.
tools() { printf 'KOKKOS_TOOLS_LIBS=%q KOKKOS_PROFILE_LIBRARY=%q' "$1" "$1"; }
