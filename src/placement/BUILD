load("//bazel:cc.bzl", "dc_library")

package(default_visibility = ["//:users_of_src"])

# From settings and GPUs in use to findings, for predictions and real jobs alike.
dc_library(
    name = "placement",
    srcs = [
        "distance.c",
        "explain.c",
        "judge.c",
        "place.c",
    ],
    hdrs = [
        "distance.h",
        "judge.h",
        "place.h",
    ],
    deps = [
        "//ref",
        "//src/system",
        "//src/verdict",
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
        "//src/system",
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
        "predict_print.c",
        "starter.c",
        "tally.c",
        "tally.h",
    ],
    hdrs = [
        "bind.h",
        "choose.h",
        "node.h",
        "predict.h",
        "starter.h",
    ],
    deps = [
        ":environment",
        ":placement",
        "//ref",
        "//src/system",
        "//src/text",
        "//src/verdict",
        "//src/witness:gpus",
        "@devcheck_hwloc",
    ],
)
