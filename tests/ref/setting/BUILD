load("//bazel:cc.bzl", "dc_test")

dc_test(
    name = "setting_test",
    srcs = ["setting_test.c"],
    deps = ["//ref"],
)
