load("//bazel:cc.bzl", "dc_test")

[dc_test(
    name = name,
    srcs = [name + ".c"],
    deps = ["//ref"],
) for name in [
    "settings_test",
    "vectors_test",
]]
