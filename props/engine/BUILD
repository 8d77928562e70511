load("//bazel:cc.bzl", "dc_library")

package(default_visibility = ["//:users_of_props"])

exports_files(["criterion_main.c"])

# The fuzzer of real Kokkos is installed with this.
dc_library(
    name = "isolate",
    srcs = ["isolate.c"],
    hdrs = ["isolate.h"],
    deps = ["//src/conform/cases"],
)

dc_library(
    name = "engine",
    testonly = True,
    srcs = [
        "explain.c",
        "replay.c",
        "runner.c",
        "samples.c",
    ],
    hdrs = glob(["*.h"]),
    deps = [
        ":isolate",
        "//src/conform/cases",
    ],
)
