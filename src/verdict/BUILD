load("//bazel:cc.bzl", "dc_library")

package(default_visibility = ["//:users_of_src"])

dc_library(
    name = "verdict",
    srcs = glob(["*.c"]),
    hdrs = glob(["*.h"]),
    deps = [
        "//ref",
        "//src/text",
        "//src/wording",
        "@devcheck_jansson",
    ],
)
