#!/usr/bin/env bash
# shellcheck source=tests/harness/harness.sh
. tests/harness/harness.sh

oracle=$root/tests/ref/id/kokkos_oracle

# A CUDA build of Kokkos needs the driver's library in order to load, though nothing here calls it.
lend_driver_stub() {
    local runtime
    runtime=$(ldd "$oracle" | awk '/libcudart/ { print $3 }')
    ln -s "$(dirname "$runtime")/stubs/libcuda.so" libcuda.so.1
    export LD_LIBRARY_PATH=$PWD
}

test_the_installed_kokkos_agrees_with_the_reference() {
    [[ $(ldd "$oracle") != *'libcuda.so.1 => not found'* ]] || lend_driver_stub
    expect_status 0 "$oracle"
    expect_text stdout 'same interface version'
    expect_text stdout 'same ids encoded for HIP'
    cat stdout
}

run_tests
