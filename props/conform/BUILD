load("//bazel:cc.bzl", "dc_shared_library")

dc_shared_library(
    name = "planted.so",
    testonly = True,
    srcs = ["planted.c"],
    deps = [
        "//ref",
        "//src/text",
        "//src/tool:abi",
    ],
)

dc_shared_library(
    name = "planted_chain.so",
    testonly = True,
    srcs = ["planted_chain.c"],
    deps = ["//src/tool:chain"],
)

dc_shared_library(
    name = "misspelt.so",
    testonly = True,
    srcs = ["misspelt.c"],
    deps = ["//src/tool:abi"],
)
