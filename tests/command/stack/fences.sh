# shellcheck shell=bash disable=SC2154
# Builds and runs fences.cpp, on the stand-in for Kokkos.
devcheck=$root/src/cli/devcheck
stand_in=$root/tests/command/ci/project/stand_in
source=$root/tests/command/stack/fences.cpp
g++ -O1 -fPIC -c "$stand_in/Kokkos_Core.cpp" -o "$TEST_TMPDIR/kokkos.o"

# build FLAG...: makes ./app from a copy of the source, which $copy may name.
build() {
    cp "$source" "${copy:-fences.cpp}"
    g++ -I "$stand_in" "$@" "${copy:-fences.cpp}" "$TEST_TMPDIR/kokkos.o" -ldl -o app
}

# check STATUS OPTION... -- COMMAND...: Bazel's name for this test is not the program's.
check() {
    expect_status "$1" env -u TEST_TARGET "$devcheck" run --forbid-default-instance \
        --json report.json "${@:2}"
}

line_of() { grep -n -- "// $1\$" "$source" | cut -d: -f1; }
