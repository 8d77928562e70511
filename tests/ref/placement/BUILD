load("//bazel:cc.bzl", "dc_test")

dc_test(
    name = "placement_test",
    srcs = glob(["*_test.c"]) + ["settings.h"],
    data = ["//ref:vectors/assign-measured.jsonl"],
    deps = [
        "//props/placement:launch",
        "//props/placement:model",
        "//ref",
        "//tests/ref/vectors:rows",
        "@devcheck_jansson",
    ],
)
