load("//bazel:cc.bzl", "dc_library")

package(default_visibility = ["//:users_of_command"])

dc_library(
    name = "profile",
    srcs = glob(["*.c"]),
    hdrs = glob(["*.h"]),
    deps = [
        "//ref",
        "//src/base/text",
        "//src/command/memory",
        "//src/command/verdict",
        "//src/inprocess/sampler:estimate",
    ],
)
