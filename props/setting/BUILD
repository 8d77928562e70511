load("//bazel:property.bzl", "dc_properties")

dc_properties(
    name = "properties",
    srcs = ["setting_prop.c"],
    deps = ["//ref"],
)
