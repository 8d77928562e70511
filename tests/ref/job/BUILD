load("//bazel:cc.bzl", "dc_test")

dc_test(
    name = "job_test",
    srcs = glob([
        "*.c",
        "*.h",
    ]),
    deps = ["//ref"],
)
