load("@rules_shell//shell:sh_test.bzl", "sh_test")
load("//bazel:cc.bzl", "dc_binary")

[dc_binary(
    name = program,
    testonly = True,
    srcs = [
        program + ".c",
        "tokens.c",
        "tokens.h",
    ],
) for program in [
    "mutants",
    "probes",
]]

sh_test(
    name = "mutants_test",
    size = "small",
    srcs = ["mutants_test.sh"],
    data = [
        ":mutants",
        ":probes",
        "//scripts:lib/coverage.awk",
        "//scripts:lib/mutation.awk",
    ],
    deps = ["//tests/harness"],
)
