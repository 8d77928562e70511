load("@rules_shell//shell:sh_library.bzl", "sh_library")
load("//bazel:cc.bzl", "dc_library", "dc_test")

sh_library(
    name = "harness",
    testonly = True,
    srcs = ["harness.sh"],
    visibility = ["//:beyond_src"],
)

# Tests are found through sections that nothing refers to, which lld would collect as garbage.
[dc_library(
    name = main,
    testonly = True,
    srcs = [main + ".c"],
    linkopts = ["-Wl,--no-gc-sections"],
    deps = ["@devcheck_criterion"],
    alwayslink = True,
) for main in [
    "criterion_main",
    "criterion_fork_main",
]]

config_setting(
    name = "tsan",
    define_values = {"sanitizer": "thread"},
)

config_setting(
    name = "fork",
    define_values = {"criterion_runner": "fork"},
)

alias(
    name = "criterion",
    testonly = True,
    actual = select({
        ":fork": ":criterion_fork_main",
        ":tsan": ":criterion_fork_main",
        "//conditions:default": ":criterion_main",
    }),
    visibility = ["//:beyond_src"],
)

# Passes only under --config=tsan.
dc_test(
    name = "race_test",
    srcs = ["race_test.c"],
    linkopts = ["-pthread"],
    tags = [
        "manual",
        "threads",
    ],
)
