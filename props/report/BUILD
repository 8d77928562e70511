load("//bazel:property.bzl", "dc_properties")

dc_properties(
    name = "properties",
    srcs = ["stored_run_prop.c"],
    deps = ["//src/command/report"],
)
