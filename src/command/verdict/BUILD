load("//bazel:cc.bzl", "dc_library")

package(default_visibility = ["//:users_of_command"])

dc_library(
    name = "verdict",
    srcs = glob(
        ["*.c"],
        exclude = ["json.c"],
    ),
    hdrs = glob(["*.h"]),
    deps = [
        ":json",
        "//ref",
        "//src/base/text",
        "//src/base/wording",
        "//src/command/memory",
        "//src/command/stack:frame",
        "@devcheck_jansson",
    ],
)

dc_library(
    name = "json",
    srcs = ["json.c"],
    hdrs = ["json.h"],
    deps = [
        "//ref",
        "//src/base/text",
        "@devcheck_jansson",
    ],
)
