load("//bazel:cc.bzl", "dc_binary", "dc_library")

dc_library(
    name = "command_list",
    textual_hdrs = ["commands.def"],
    visibility = ["//:users_of_src"],
)

dc_binary(
    name = "devcheck",
    srcs = glob([
        "*.c",
        "*.h",
    ]),
    visibility = ["//visibility:public"],
    deps = [
        ":command_list",
        "//ref",
        "//src/ids",
        "//src/text",
        "//src/verdict",
    ],
)
