load("//bazel:cc.bzl", "dc_library")

package(default_visibility = ["//:users_of_src"])

# Needs only libc, so the checker uses it too.
dc_library(
    name = "cpus",
    srcs = ["cpus.c"],
    hdrs = ["cpus.h"],
    deps = ["//ref"],
)

# From settings and GPUs in use to findings, for predictions and real jobs alike.
dc_library(
    name = "placement",
    srcs = [
        "explain.c",
        "judge.c",
        "place.c",
    ],
    hdrs = [
        "judge.h",
        "place.h",
    ],
    deps = [
        ":cpus",
        "//ref",
        "//src/verdict",
    ],
)

dc_library(
    name = "environment",
    srcs = [
        "envfile.c",
        "environment.c",
        "file.c",
    ],
    hdrs = [
        "environment.h",
        "file.h",
    ],
    deps = [
        "//ref",
        "//src/text",
    ],
)

# `devcheck assign` and `devcheck bind`.
dc_library(
    name = "job",
    srcs = [
        "bind.c",
        "choose.c",
        "node.c",
        "predict.c",
        "tally.c",
        "tally.h",
    ],
    hdrs = [
        "bind.h",
        "choose.h",
        "node.h",
        "predict.h",
    ],
    deps = [
        ":environment",
        ":placement",
        "//ref",
        "//src/text",
        "//src/verdict",
        "//src/witness:gpus",
        "@devcheck_hwloc",
    ],
)
