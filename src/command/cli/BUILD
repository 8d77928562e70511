load("//bazel:cc.bzl", "dc_library")

dc_library(
    name = "command_list",
    textual_hdrs = ["commands.def"],
    visibility = ["//:users_of_command"],
)

dc_library(
    name = "command",
    srcs = ["command.c"],
    hdrs = ["command.h"],
    visibility = ["//:users_of_command"],
    deps = [
        ":command_list",
        "//ref",
        "//src/base/text",
        "//src/command/verdict",
    ],
)

dc_library(
    name = "cli",
    srcs = glob(
        [
            "*.c",
            "*.h",
        ],
        exclude = ["command.*"],
    ),
    visibility = ["//:users_of_command"],
    deps = [
        ":command",
        ":command_list",
        "//ref",
        "//src/base/system",
        "//src/base/text",
        "//src/base/wording",
        "//src/command/assign",
        "//src/command/bind",
        "//src/command/conform",
        "//src/command/decode",
        "//src/command/job",
        "//src/command/memory",
        "//src/command/placement",
        "//src/command/probe",
        "//src/command/ps",
        "//src/command/report",
        "//src/command/run",
        "//src/command/verdict",
    ],
    alwayslink = True,
)
