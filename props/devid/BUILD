load("//bazel:property.bzl", "dc_properties")

dc_properties(
    name = "properties",
    srcs = glob(["*_prop.c"]),
    deps = ["//ref"],
)
