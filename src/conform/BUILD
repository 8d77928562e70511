load("//bazel:cc.bzl", "dc_library")

exports_files(["run_test.sh"])

# For the fuzz targets of bazel/conform.bzl. Its own coverage leads a fuzzer from the empty input,
# which reaches none of the tool, to programs with calls.
dc_library(
    name = "fuzz_entry",
    srcs = ["fuzz_entry.c"],
    copts = ["-fsanitize=fuzzer-no-link"],
    linkopts = ["-rdynamic"],
    tags = ["manual"],
    visibility = ["//visibility:public"],
    deps = [
        "//src/base/text",
        "//src/conform/cases",
        "//src/conform/player:expand",
        "//src/conform/program:draw",
    ],
    alwayslink = True,
)
