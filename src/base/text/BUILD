load("//bazel:cc.bzl", "dc_library")

package(default_visibility = ["//:users_of_src"])

exports_files(["version.h"])

# Needs only libc, so the loaded libraries use it too.
dc_library(
    name = "text",
    srcs = glob(["*.c"]),
    hdrs = glob(["*.h"]),
)
