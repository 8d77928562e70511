load("//bazel:cc.bzl", "dc_test")

dc_test(
    name = "tool_test",
    srcs = glob([
        "*.c",
        "*.h",
    ]),
    deps = ["//ref"],
)
