load("//bazel:property.bzl", "dc_properties")

dc_properties(
    name = "properties",
    srcs = ["text_prop.c"],
    deps = [
        "//src/base/text",
        "//src/command/decode",
        "//src/command/verdict",
    ],
)
