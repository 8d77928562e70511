load("//bazel:cc.bzl", "dc_test")
load("//bazel:property.bzl", "dc_properties")

dc_properties(
    name = "properties",
    srcs = glob(["*_prop.c"]),
    deps = [
        "//props/assign:launch",
        "//ref",
    ],
)

dc_test(
    name = "mask_test",
    srcs = glob(["*_test.c"]),
    deps = [
        "//props/assign:launch",
        "//ref",
    ],
)
