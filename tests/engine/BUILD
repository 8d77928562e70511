load("@rules_shell//shell:sh_test.bzl", "sh_test")
load("//bazel:cc.bzl", "dc_binary", "dc_test")

dc_test(
    name = "cases_test",
    srcs = glob(["*_test.c"]),
    deps = ["//src/conform/cases"],
)

dc_binary(
    name = "planted",
    testonly = True,
    srcs = ["planted.c"],
    deps = ["//props/engine"],
)

dc_binary(
    name = "unlisted",
    testonly = True,
    srcs = [
        "unlisted.c",
        "//props/engine:criterion_main.c",
    ],
    copts = ["'-DDC_LISTED=DC_EACH(listed)'"],
    deps = [
        "//props/engine",
        "//tests/harness:criterion",
    ],
)

sh_test(
    name = "runner_test",
    size = "small",
    srcs = ["runner_test.sh"],
    data = [
        ":planted",
        ":unlisted",
    ],
    deps = ["//tests/harness"],
)
