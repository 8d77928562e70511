load("//bazel:cc.bzl", "dc_library")

package(default_visibility = ["//visibility:public"])

exports_files(glob([
    "*.h",
    "vectors/**",
]))

dc_library(
    name = "ref",
    srcs = glob(["*.c"]),
    hdrs = glob(["*.h"]),
)

filegroup(
    name = "headers",
    srcs = glob(["*.h"]),
)

filegroup(
    name = "recordings",
    srcs = glob(["vectors/recordings/*.tsv"]),
)
