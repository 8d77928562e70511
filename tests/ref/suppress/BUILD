load("//bazel:cc.bzl", "dc_test")

dc_test(
    name = "suppress_test",
    srcs = glob(["*_test.c"]),
    deps = ["//ref"],
)
