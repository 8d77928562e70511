load("//bazel:cc.bzl", "dc_library")

package(default_visibility = ["//visibility:public"])

exports_files(["guard.h"])

dc_library(
    name = "guard",
    hdrs = ["guard.h"],
    implementation_deps = ["//src/inprocess/guard"],
)
