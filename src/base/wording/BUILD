load("//bazel:cc.bzl", "dc_library")

package(default_visibility = ["//:users_of_src"])

# Needs only libc, so the checker says what the command says.
dc_library(
    name = "wording",
    srcs = glob(["*.c"]),
    hdrs = glob(["*.h"]),
    deps = [
        "//ref",
        "//src/base/text",
    ],
)
