load("//bazel:cc.bzl", "dc_library")

dc_library(
    name = "probe",
    srcs = glob(["*.c"]),
    hdrs = glob(["*.h"]),
    visibility = ["//:users_of_src"],
    deps = [
        "//ref",
        "//src/placement",
        "//src/system",
        "//src/text",
        "//src/verdict",
        "//src/witness:gpus",
    ],
)
