load("//bazel:cc.bzl", "dc_test")
load("//bazel:property.bzl", "dc_properties")

dc_test(
    name = "check_test",
    srcs = glob(["*_test.c"]) + [
        "script.c",
        "script.h",
    ],
    data = ["//ref:recordings"],
    deps = ["//ref"],
)

dc_properties(
    name = "properties",
    srcs = ["check_prop.c"],
    deps = [
        "//ref",
        "//src/program:draw",
    ],
)
