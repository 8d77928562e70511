load("//bazel:property.bzl", "dc_properties")

dc_properties(
    name = "properties",
    srcs = ["check_prop.c"],
    deps = [
        "//ref",
        "//src/conform/program:draw",
    ],
)

dc_properties(
    name = "twin",
    srcs = ["twin_prop.c"],
    deps = ["//src/inprocess/checker:fast"],
)
