load("//bazel:cc.bzl", "dc_library")

dc_library(
    name = "rows",
    testonly = True,
    srcs = ["rows.c"],
    hdrs = ["rows.h"],
    data = ["//ref:vectors/upstream.tsv"],
    visibility = ["//:users_of_props"],
    deps = [
        "//ref",
        "@devcheck_criterion",
    ],
)
