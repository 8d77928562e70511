load("//bazel:cc.bzl", "dc_library")

package(default_visibility = ["//:users_of_command"])

dc_library(
    name = "suppress",
    srcs = glob(["*.c"]),
    hdrs = ["suppress.h"],
    deps = [
        "//ref",
        "//src/base/system",
        "//src/base/text",
        "//src/command/job",
        "//src/command/memory",
        "//src/command/verdict",
    ],
)
