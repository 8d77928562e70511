load("@rules_shell//shell:sh_test.bzl", "sh_test")

sh_test(
    name = "design_test",
    size = "small",
    srcs = ["design_test.sh"],
    data = ["//scripts:lib/design.sh"],
    deps = ["//tests/harness"],
)
