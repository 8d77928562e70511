load("//bazel:cc.bzl", "dc_library")

package(default_visibility = ["//:users_of_src"])

dc_library(
    name = "trace",
    srcs = ["trace.c"],
    hdrs = ["trace.h"],
    deps = [
        "//ref",
        "//src/base/text",
        "//src/base/wording",
        "@devcheck_jansson",
    ],
)
