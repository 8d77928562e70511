load("//bazel:cc.bzl", "dc_library")

package(default_visibility = ["//:users_of_command"])

# Reasons as sentences.
dc_library(
    name = "placement",
    srcs = [
        "explain.c",
    ],
    hdrs = [
        "explain.h",
    ],
    deps = [
        "//ref",
        "//src/base/system",
        "//src/command/verdict",
    ],
)

dc_library(
    name = "environment",
    srcs = [
        "envfile.c",
        "environment.c",
        "envline.c",
        "envline.h",
    ],
    hdrs = [
        "environment.h",
    ],
    deps = [
        "//ref",
        "//src/base/system",
        "//src/base/text",
    ],
)

# A node's GPUs, and which of them a policy chooses.
dc_library(
    name = "node",
    srcs = [
        "choose.c",
        "node.c",
        "topology.c",
    ],
    hdrs = [
        "choose.h",
        "node.h",
        "topology.h",
    ],
    deps = [
        ":placement",
        "//ref",
        "//src/base/system",
        "//src/base/text",
        "//src/inprocess/runtime:gpus",
        "@devcheck_hwloc",
    ],
)
