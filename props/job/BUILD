load("//bazel:property.bzl", "dc_properties")

dc_properties(
    name = "properties",
    srcs = ["launches_prop.c"],
    deps = ["//ref"],
)
