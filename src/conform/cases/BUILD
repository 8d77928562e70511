load("//bazel:cc.bzl", "dc_library")

package(default_visibility = [
    "//:users_of_command",
    "//:users_of_props",
])

dc_library(
    name = "cases",
    srcs = glob(["*.c"]) + ["generate.h"],
    hdrs = [
        "case.h",
        "drive.h",
        "shrink.h",
        "tape.h",
    ],
)
