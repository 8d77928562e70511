load("//bazel:cc.bzl", "dc_test")
load("//bazel:property.bzl", "dc_properties")

dc_properties(
    name = "properties",
    srcs = ["setting_prop.c"],
    deps = ["//ref"],
)

dc_test(
    name = "setting_test",
    srcs = ["setting_test.c"],
    deps = ["//ref"],
)
