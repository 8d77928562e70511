load("//bazel:cc.bzl", "dc_test")

dc_test(
    name = "merge_test",
    srcs = ["merge_test.c"],
    deps = ["//src/command/profile"],
)
