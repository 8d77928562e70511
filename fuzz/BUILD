load("//bazel:property.bzl", "dc_fuzz_targets")

exports_files([
    "entry.c",
    "replay_main.c",
])

# NAME and NAME_bin for each property in props/properties.bzl.
dc_fuzz_targets(name = "fuzzers")
