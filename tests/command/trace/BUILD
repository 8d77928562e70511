load("//bazel:cc.bzl", "dc_test")

dc_test(
    name = "trace_test",
    srcs = ["trace_test.c"],
    data = ["//ref:recordings"],
    deps = ["//src/command/trace"],
)
