load("//bazel:cc.bzl", "dc_library")

package(default_visibility = ["//:users_of_command"])

# From settings and GPUs in use to findings, for predictions and real jobs alike.
dc_library(
    name = "placement",
    srcs = [
        "explain.c",
        "judge.c",
    ],
    hdrs = [
        "explain.h",
        "judge.h",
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
