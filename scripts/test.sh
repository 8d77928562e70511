#!/usr/bin/env bash
# Install what is missing, then run `bazel test //...`.
# shellcheck source=scripts/lib/common.sh
. "$(dirname "$0")/lib/common.sh"

need_packages "${test_packages[@]}"
need_bazel
need_cuda
bazel test "$@" //...
