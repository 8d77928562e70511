load("//bazel:property.bzl", "dc_properties")

dc_properties(
    name = "properties",
    srcs = [
        "sharing_prop.c",
        "stored_run_prop.c",
    ],
    deps = [
        "//ref",
        "//src/command/report",
    ],
)
