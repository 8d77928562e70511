load("//bazel:cc.bzl", "dc_test")

dc_test(
    name = "rules_test",
    srcs = ["rules_test.c"],
    deps = ["//ref"],
)
