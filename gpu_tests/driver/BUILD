load("//bazel:cc.bzl", "dc_binary")

dc_binary(
    name = "gpu_tests",
    srcs = glob([
        "*.c",
        "*.h",
    ]),
    visibility = ["//gpu_tests:__pkg__"],
    deps = [
        "//ref",
        "//src/cli:command",
        "//src/text",
        "//src/verdict",
        "//src/virtual:launch",
        "//src/witness:virtual",
    ],
)
