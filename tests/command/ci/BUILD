load("//bazel:cc.bzl", "dc_test")

dc_test(
    name = "output_test",
    srcs = ["output_test.c"],
    deps = ["//src/base/text"],
)

dc_test(
    name = "waits_for_test",
    srcs = ["waits_for_test.c"],
    deps = ["//examples/default-stream:waits_for"],
)
