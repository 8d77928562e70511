#!/usr/bin/env bash
# Bazel starts this among its runfiles; a path in the arguments is meant from the user's directory.
driver=$PWD/packaging/prefix/lib/devcheck/gpu_tests/gpu_tests
cd "${BUILD_WORKING_DIRECTORY:-.}" && exec "$driver" "$@"
