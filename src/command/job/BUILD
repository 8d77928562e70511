load("//bazel:cc.bzl", "dc_library")

package(default_visibility = ["//:users_of_command"])

# Merges what ref/job finds and puts it into words, for predictions and real jobs alike.
dc_library(
    name = "job",
    srcs = glob(["*.c"]),
    hdrs = glob(["*.h"]),
    deps = [
        "//ref",
        "//src/base/text",
        "//src/base/wording",
        "//src/command/memory",
        "//src/command/placement",
        "//src/command/stack:frame",
        "//src/command/verdict",
        "@devcheck_jansson",
    ],
)
