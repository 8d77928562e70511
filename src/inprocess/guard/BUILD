load("//bazel:cc.bzl", "dc_library")

package(default_visibility = ["//:users_of_src"])

dc_library(
    name = "guard",
    srcs = [
        "attempt.c",
        "attempt.h",
        "compare.c",
        "guard.c",
    ],
    hdrs = ["//src/guard:guard.h"],
    implementation_deps = [
        "//ref",
        "//src/base/system",
        "//src/base/text",
        "//src/inprocess/runtime:gpus",
    ],
    local_defines = ["DC_GUARD_NO_MPI"],
)
