load("//bazel:cc.bzl", "dc_library")

package(default_visibility = ["//:users_of_src"])

dc_library(
    name = "run",
    srcs = glob(["*.c"]),
    hdrs = glob(["*.h"]),
    deps = [
        "//ref",
        "//src/system",
        "//src/text",
        "//src/virtual:launch",
        "//src/witness:virtual",
    ],
)
