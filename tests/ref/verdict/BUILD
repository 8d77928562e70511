load("//bazel:cc.bzl", "dc_test")

dc_test(
    name = "verdict_test",
    srcs = glob(["*.c"]),
    deps = ["//ref"],
)
