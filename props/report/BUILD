load("//bazel:property.bzl", "dc_properties")

sh_test(
    name = "report_test",
    size = "small",
    srcs = ["report_test.sh"],
    data = [
        "//tests/frozen:fixtures",
        "//bench/report:generate",
        "//src/cli:devcheck",
    ],
    deps = ["//props/harness"],
)

dc_properties(
    name = "properties",
    srcs = [
        "sharing_prop.c",
        "stored_run_prop.c",
    ],
    deps = ["//src/report"],
)
