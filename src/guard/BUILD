load("//bazel:cc.bzl", "dc_library")

package(default_visibility = ["//visibility:public"])

exports_files(["guard.h"])

dc_library(
    name = "guard",
    srcs = [
        "attempt.c",
        "attempt.h",
        "guard.c",
    ],
    hdrs = ["guard.h"],
    implementation_deps = [
        "//ref",
        "//src/system",
        "//src/text",
        "//src/witness:gpus",
    ],
    local_defines = ["DC_GUARD_NO_MPI"],
)
