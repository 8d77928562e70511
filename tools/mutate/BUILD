load("@rules_shell//shell:sh_test.bzl", "sh_test")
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

sh_test(
    name = "mutants_test",
    size = "small",
    srcs = ["mutants_test.sh"],
    data = [
        ":mutants",
        "//scripts:lib/coverage.awk",
        "//scripts:lib/mutation.awk",
    ],
    deps = ["//tests/harness"],
)
