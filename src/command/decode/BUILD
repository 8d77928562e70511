load("//bazel:cc.bzl", "dc_library")

package(default_visibility = ["//:users_of_command"])

dc_library(
    name = "log",
    srcs = ["log.c"],
    hdrs = ["log.h"],
    deps = ["//ref"],
)

dc_library(
    name = "decode",
    srcs = ["explain.c"],
    hdrs = ["explain.h"],
    deps = [
        ":log",
        "//ref",
        "//src/base/wording",
        "//src/command/verdict",
    ],
)
