load("//bazel:cc.bzl", "dc_library")

package(default_visibility = ["//:users_of_command"])

dc_library(
    name = "program",
    srcs = [
        "fault.c",
        "program.c",
    ],
    hdrs = ["program.h"],
    deps = ["//ref"],
)

dc_library(
    name = "draw",
    srcs = ["draw.c"],
    hdrs = ["draw.h"],
    deps = [
        ":program",
        "//src/conform/cases",
    ],
)
