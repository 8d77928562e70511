sh_test(
    name = "report_test",
    size = "small",
    srcs = ["report_test.sh"],
    data = [
        "//bench/report:generate",
        "//src/cli:devcheck",
        "//tests/frozen:fixtures",
    ],
    deps = ["//tests/harness"],
)
