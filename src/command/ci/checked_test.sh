#!/usr/bin/env bash
# checked_test.sh DEVCHECK OPTION... -- TEST ARG...: the test that bazel/checked.bzl declares.
# XML_OUTPUT_FILE is left to the test itself.
outputs=$TEST_UNDECLARED_OUTPUTS_DIR
exec "$1" run --error-exitcode 1 --out "$outputs/devcheck" --junit "$outputs/devcheck.xml" \
    --sarif "$outputs/devcheck.sarif" "${@:2}"
