load("@rules_shell//shell:sh_test.bzl", "sh_test")

sh_test(
    name = "ids_test",
    size = "small",
    srcs = ["ids_test.sh"],
    data = ["//src/cli:devcheck"],
    deps = ["//tests/harness"],
)
