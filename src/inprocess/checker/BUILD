load("//bazel:cc.bzl", "dc_library")

package(default_visibility = ["//:users_of_src"])

dc_library(
    name = "record",
    srcs = ["record.c"],
    hdrs = ["record.h"],
    deps = [
        "//src/base/system",
        "//src/base/text",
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
        "//src/base/system",
        "//src/inprocess/runtime:gpus",
        "//src/inprocess/runtime:virtual",
        "//src/inprocess/tool:arguments",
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
        "//src/base/text",
        "//src/base/wording",
        "//src/inprocess/runtime",
        "//src/inprocess/runtime:virtual",
        "//src/inprocess/tool:chain",
    ],
    alwayslink = True,
)
