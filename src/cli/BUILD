load("//bazel:cc.bzl", "dc_binary", "dc_library")

dc_library(
    name = "command_list",
    textual_hdrs = ["commands.def"],
    visibility = ["//:users_of_src"],
)

dc_library(
    name = "command",
    srcs = ["command.c"],
    hdrs = ["command.h"],
    visibility = ["//:users_of_src"],
    deps = [
        ":command_list",
        "//ref",
        "//src/text",
        "//src/verdict",
    ],
)

dc_binary(
    name = "devcheck",
    srcs = glob(
        [
            "*.c",
            "*.h",
        ],
        exclude = ["command.*"],
    ),
    data = [
        "//src/checker:libdevcheck.so",
        "//src/virtual:if_built",
    ],
    visibility = ["//visibility:public"],
    deps = [
        ":command",
        ":command_list",
        "//ref",
        "//src/conform",
        "//src/ids",
        "//src/placement",
        "//src/placement:job",
        "//src/probe",
        "//src/report",
        "//src/run",
        "//src/system",
        "//src/text",
        "//src/verdict",
        "//src/wording",
    ],
)
