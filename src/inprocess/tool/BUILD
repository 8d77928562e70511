load("//bazel:cc.bzl", "dc_library")

package(default_visibility = ["//:users_of_src"])

dc_library(
    name = "table",
    srcs = ["table.c"],
    hdrs = ["table.h"],
    linkopts = ["-ldl"],
    deps = ["//src/tool:abi"],
)

dc_library(
    name = "arguments",
    srcs = ["arguments.c"],
    hdrs = ["arguments.h"],
)

# Makes a library a link in a chain of tools: it exports every callback.
dc_library(
    name = "chain",
    srcs = [
        "chain.c",
        "forward.c",
    ],
    hdrs = ["chain.h"],
    deps = [
        ":arguments",
        ":table",
        "//ref",
        "//src/base/text",
    ],
    alwayslink = True,
)
