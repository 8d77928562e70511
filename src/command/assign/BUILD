load("//bazel:cc.bzl", "dc_library")

package(default_visibility = ["//:users_of_command"])

dc_library(
    name = "assign",
    srcs = glob(["*.c"]),
    hdrs = glob(["*.h"]),
    deps = [
        "//ref",
        "//src/base/system",
        "//src/base/text",
        "//src/command/job",
        "//src/command/memory",
        "//src/command/placement",
        "//src/command/placement:environment",
        "//src/command/placement:node",
        "//src/command/verdict",
    ],
)
