load("//bazel:cc.bzl", "dc_library")

package(default_visibility = ["//:users_of_command"])

# Reproducers hold a copy of these.
exports_files([
    "host.c",
    "host.h",
    "player.c",
    "player.h",
    "rounds.c",
    "rounds.h",
])

dc_library(
    name = "player",
    srcs = ["player.c"],
    hdrs = ["player.h"],
    linkopts = ["-ldl"],
    deps = ["//src/tool:abi"],
)

dc_library(
    name = "expand",
    srcs = ["expand.c"],
    hdrs = ["expand.h"],
    deps = [
        ":player",
        "//src/conform/program",
    ],
)

dc_library(
    name = "rounds",
    srcs = ["rounds.c"],
    hdrs = ["rounds.h"],
    linkopts = [
        "-pthread",
        "-lrt",
    ],
    deps = [":player"],
)

dc_library(
    name = "host",
    srcs = ["host.c"],
    hdrs = ["host.h"],
)
