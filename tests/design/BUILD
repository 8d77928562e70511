sh_test(
    name = "design_test",
    size = "small",
    srcs = ["design_test.sh"],
    data = ["//scripts:lib/design.sh"],
    deps = ["//tests/harness"],
)
