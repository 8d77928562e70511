load("//bazel:cc.bzl", "dc_library")

package(default_visibility = ["//:users_of_src"])

dc_library(
    name = "program",
    srcs = ["program.c"],
    hdrs = ["program.h"],
    deps = ["//ref"],
)
