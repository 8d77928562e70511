load("//bazel:cc.bzl", "dc_library", "dc_shared_library")

package(default_visibility = ["//:users_of_src"])

dc_library(
    name = "record",
    srcs = ["record.c"],
    hdrs = ["record.h"],
    deps = [
        "//src/system",
        "//src/text",
    ],
)

dc_library(
    name = "placement",
    srcs = [
        "cpus.c",
        "placement.c",
    ],
    hdrs = [
        "cpus.h",
        "placement.h",
    ],
    deps = [
        ":record",
        "//ref",
        "//src/system",
        "//src/tool:arguments",
        "//src/witness:gpus",
        "//src/witness:virtual",
    ],
)

dc_library(
    name = "checker",
    srcs = [
        "callbacks.c",
        "lock.h",
        "settings.c",
        "settings.h",
        "store.c",
        "store.h",
        "summary.c",
        "summary.h",
    ],
    copts = [
        "-fno-plt",
        "-fomit-frame-pointer",
    ],
    linkopts = ["-pthread"],
    deps = [
        ":placement",
        ":record",
        "//ref",
        "//src/text",
        "//src/tool:chain",
        "//src/witness",
        "//src/witness:virtual",
        "//src/wording",
    ],
    alwayslink = True,
)

dc_shared_library(
    name = "libdevcheck.so",
    visibility = ["//visibility:public"],
    deps = [":checker"],
)
