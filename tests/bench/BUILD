load("@rules_shell//shell:sh_test.bzl", "sh_test")
load("//bazel:cc.bzl", "dc_binary", "dc_test")

dc_test(
    name = "ratio_test",
    srcs = ["ratio_test.c"],
    deps = ["//bench:ratio"],
)

dc_binary(
    name = "steady",
    testonly = True,
    srcs = ["steady.c"],
    deps = ["//bench:turns"],
)

sh_test(
    name = "paired_test",
    size = "small",
    srcs = ["paired_test.sh"],
    data = [
        ":steady",
        "//bench:paired",
    ],
    deps = ["//tests/harness"],
)
