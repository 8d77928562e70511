sh_test(
    name = "suppressions_test",
    size = "small",
    srcs = ["suppressions_test.sh"],
    deps = ["//tests/command/stack:fences"],
)
