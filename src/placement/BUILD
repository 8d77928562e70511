load("//bazel:cc.bzl", "dc_library")

package(default_visibility = ["//:users_of_src"])

# From settings and GPUs in use to findings, for predictions and real jobs alike.
dc_library(
    name = "placement",
    srcs = [
        "cpus.c",
        "explain.c",
        "judge.c",
        "place.c",
    ],
    hdrs = [
        "cpus.h",
        "judge.h",
        "place.h",
    ],
    deps = [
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
