load("//bazel:cc.bzl", "dc_library")

package(default_visibility = ["//:users_of_src"])

dc_library(
    name = "detect",
    srcs = ["detect.c"],
    hdrs = ["virtual.h"],
    linkopts = ["-ldl"],
)
