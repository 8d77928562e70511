load("//bazel:cc.bzl", "dc_binary", "dc_library", "dc_test")

package(default_visibility = ["//:users_of_props"])

exports_files(["criterion_main.c"])

dc_library(
    name = "engine",
    testonly = True,
    srcs = [
        "explain.c",
        "isolate.c",
        "replay.c",
        "runner.c",
        "samples.c",
    ],
    hdrs = glob(["*.h"]),
    deps = ["//src/cases"],
)

dc_test(
    name = "cases_test",
    srcs = glob(["*_test.c"]),
    deps = ["//src/cases"],
)

dc_binary(
    name = "planted",
    testonly = True,
    srcs = ["planted.c"],
    deps = [":engine"],
)

dc_binary(
    name = "unlisted",
    testonly = True,
    srcs = [
        "criterion_main.c",
        "unlisted.c",
    ],
    copts = ["'-DDC_LISTED=DC_EACH(listed)'"],
    deps = [
        ":engine",
        "//props/harness:criterion",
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
    deps = ["//props/harness"],
)
