load("//bazel:cc.bzl", "dc_binary")

dc_binary(
    name = "mutants",
    testonly = True,
    srcs = [
        "mutants.c",
        "tokens.c",
        "tokens.h",
    ],
)
