load("//bazel:cc.bzl", "dc_test")

[dc_test(
    name = name + "_test",
    srcs = [name + "_test.c"],
    deps = ["//ref"],
) for name in [
    "known",
    "tour",
]]
