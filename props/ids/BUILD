load("//bazel:property.bzl", "dc_properties")

sh_test(
    name = "ids_test",
    size = "small",
    srcs = ["ids_test.sh"],
    data = ["//src/cli:devcheck"],
    deps = ["//props/harness"],
)

dc_properties(
    name = "properties",
    srcs = ["text_prop.c"],
    deps = [
        "//src/ids",
        "//src/text",
        "//src/verdict",
    ],
)
