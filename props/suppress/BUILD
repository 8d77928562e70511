load("//bazel:property.bzl", "dc_properties")

dc_properties(
    name = "properties",
    srcs = ["suppress_prop.c"],
    deps = ["//ref"],
)
