load("//bazel:cc.bzl", "dc_library")

dc_library(
    name = "ps",
    srcs = glob(["*.c"]),
    hdrs = glob(["*.h"]),
    linkopts = ["-ldl"],
    visibility = ["//:users_of_command"],
    deps = [
        "//ref",
        "//src/base/system",
        "//src/base/text",
        "//src/command/memory",
        "//src/command/verdict",
        "@devcheck_jansson",
    ],
)
