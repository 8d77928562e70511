load("//bazel:cc.bzl", "dc_test")

dc_test(
    name = "check_test",
    srcs = glob(["*_test.c"]) + [
        "script.c",
        "script.h",
    ],
    deps = ["//ref"],
)
