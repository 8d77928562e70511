#!/usr/bin/env bash
exec packaging/prefix/lib/devcheck/gpu_tests/gpu_tests --overhead "$@"
