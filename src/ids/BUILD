load("//bazel:cc.bzl", "dc_library")

package(default_visibility = ["//:users_of_src"])

dc_library(
    name = "log",
    srcs = ["log.c"],
    hdrs = ["log.h"],
    deps = ["//ref"],
)

dc_library(
    name = "ids",
    srcs = ["explain.c"],
    hdrs = ["explain.h"],
    deps = [
        ":log",
        "//ref",
        "//src/verdict",
        "//src/wording",
    ],
)
