load("//bazel:cc.bzl", "dc_library")

package(default_visibility = ["//visibility:public"])

exports_files(glob([
    "*.h",
    "vectors/**",
]))

PRIVATE_HEADERS = ["check/judge.h"]

dc_library(
    name = "ref",
    srcs = glob(["*/*.c"]) + PRIVATE_HEADERS,
    hdrs = glob(
        ["**/*.h"],
        exclude = PRIVATE_HEADERS,
    ),
)

# Those that are installed, and so kept for ever.
filegroup(
    name = "headers",
    srcs = [
        "assign.h",
        "devid.h",
        "event.h",
        "launcher.h",
        "mask.h",
        "policy.h",
        "process.h",
        "reason.h",
        "release.h",
        "rules.h",
        "sample.h",
        "setting.h",
        "status.h",
    ],
)

filegroup(
    name = "recordings",
    srcs = glob(["vectors/recordings/*.trace"]),
)
