load("//bazel:cc.bzl", "dc_library")

package(default_visibility = ["//:users_of_src"])

exports_files(["abi.h"])

dc_library(
    name = "abi",
    hdrs = ["abi.h"],
    visibility = ["//visibility:public"],
)
