load("//bazel:cc.bzl", "dc_library")

package(default_visibility = ["//:users_of_props"])

exports_files(["criterion_main.c"])

dc_library(
    name = "engine",
    testonly = True,
    srcs = [
        "explain.c",
        "isolate.c",
        "replay.c",
        "runner.c",
        "samples.c",
    ],
    hdrs = glob(["*.h"]),
    deps = ["//src/conform/cases"],
)
