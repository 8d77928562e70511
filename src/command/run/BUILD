load("//bazel:cc.bzl", "dc_library")

package(default_visibility = ["//:users_of_command"])

dc_library(
    name = "run",
    srcs = glob(["*.c"]),
    hdrs = glob(["*.h"]),
    deps = [
        "//ref",
        "//src/base/system",
        "//src/base/text",
        "//src/command/memory",
        "//src/command/ps",
        "//src/command/verdict",
        "//src/inprocess/runtime",
        "//src/inprocess/runtime:virtual",
        "@devcheck_jansson",
    ],
)
