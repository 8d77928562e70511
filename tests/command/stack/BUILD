load("@devcheck_elfutils//:found.bzl", "REQUIRED")
load("//bazel:cc.bzl", "dc_test")

dc_test(
    name = "function_name_test",
    srcs = ["function_name_test.c"],
    target_compatible_with = REQUIRED,
    deps = ["//src/command/stack"],
)
