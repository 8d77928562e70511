load("//bazel:cc.bzl", "dc_library")

dc_library(
    name = "probe",
    srcs = glob(["*.c"]),
    hdrs = glob(["*.h"]),
    visibility = ["//:users_of_command"],
    deps = [
        "//ref",
        "//src/base/system",
        "//src/base/text",
        "//src/command/placement",
        "//src/command/verdict",
        "//src/inprocess/runtime:gpus",
    ],
)
