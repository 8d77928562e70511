load("@rules_shell//shell:sh_test.bzl", "sh_test")

sh_test(
    name = "commands_test",
    size = "small",
    srcs = ["commands_test.sh"],
    data = ["//src/cli:devcheck"],
    deps = ["//tests/harness"],
)
