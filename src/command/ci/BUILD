load("//bazel:cc.bzl", "dc_library")

package(default_visibility = ["//:users_of_command"])

exports_files(
    ["checked_test.sh"],
    visibility = ["//visibility:public"],
)

dc_library(
    name = "ci",
    srcs = glob(["*.c"]),
    hdrs = glob(["*.h"]),
    deps = [
        "//ref",
        "//src/base/system",
        "//src/base/text",
        "//src/command/memory",
        "//src/command/stack:frame",
        "//src/command/verdict",
    ],
)
