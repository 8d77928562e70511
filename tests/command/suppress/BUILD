load("@rules_shell//shell:sh_test.bzl", "sh_test")

sh_test(
    name = "suppressions_test",
    size = "small",
    srcs = ["suppressions_test.sh"],
    deps = ["//tests/command/stack:fences"],
)
