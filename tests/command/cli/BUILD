sh_test(
    name = "commands_test",
    size = "small",
    srcs = ["commands_test.sh"],
    data = ["//src/cli:devcheck"],
    deps = ["//tests/harness"],
)
