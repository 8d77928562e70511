#!/usr/bin/env bash
# run_test.sh DEVCHECK TOOL OPTION...: the test that bazel/conform.bzl declares.
set -euo pipefail
export TMPDIR=$TEST_TMPDIR
status=0
"$1" conform --junit "$XML_OUTPUT_FILE" --out "$TEST_UNDECLARED_OUTPUTS_DIR" "${@:2}" || status=$?
((status != 1)) || echo 'Bazel moves the files named above to test.outputs, beside test.log.'
exit "$status"
