# shellcheck shell=bash disable=SC2034,SC2154
# The project in project/, for tests that build it. Set KOKKOS_ROOT to use that Kokkos, which needs
# the CUDA backend, in place of the stand-in; its tests then run on the simulated node.
prefix=$root/packaging/prefix
devcheck=$prefix/bin/devcheck

configure() {
    cp -rL "$root/tests/command/ci/project" source
    chmod -R u+w source
    cat >>source/CMakeLists.txt
    expect_status 0 cmake -S source -B build -DCMAKE_PREFIX_PATH="$prefix" \
        -DCMAKE_CXX_FLAGS='-g -O1' ${KOKKOS_ROOT:+-DKokkos_ROOT="$KOKKOS_ROOT"} \
        ${KOKKOS_ROOT:+-DCMAKE_CXX_COMPILER="$KOKKOS_ROOT/bin/nvcc_wrapper"}
    expect_status 0 cmake --build build
}

# edit SED_SCRIPT: and rebuild.
edit() {
    sed -i "$1" source/solver.cpp
    expect_status 0 cmake --build build
}

line_of() { grep -n -- "$1" source/solver.cpp | cut -d: -f1; }

# outside_bazel COMMAND...: Bazel's name for this test would name the project's tests too.
outside_bazel() { env -u TEST_TARGET "$@"; }

xpath() { xmllint --xpath "$2" "$1"; }
