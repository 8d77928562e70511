load("//bazel:cc.bzl", "dc_binary")

dc_binary(
    name = "gpu_tests",
    srcs = glob([
        "*.c",
        "*.h",
    ]),
    visibility = ["//gpu_tests:__pkg__"],
    deps = [
        "//gpu_tests/tour:known_file",
        "//ref",
        "//src/base/system",
        "//src/base/text",
        "//src/command/cli:command",
        "//src/command/run",
        "//src/command/trace",
        "//src/command/verdict",
        "//src/inprocess/runtime:virtual",
    ],
)
