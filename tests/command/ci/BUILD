load("//bazel:cc.bzl", "dc_test")

dc_test(
    name = "output_test",
    srcs = ["output_test.c"],
    deps = ["//src/base/text"],
)
