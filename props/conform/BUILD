load("//bazel:property.bzl", "dc_properties")

dc_properties(
    name = "properties",
    srcs = ["properties.c"],
    deps = [
        "//src/command/conform:plan",
        "//src/command/conform:replay",
    ],
)
