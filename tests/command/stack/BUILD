load("@devcheck_elfutils//:found.bzl", "REQUIRED")
load("@rules_shell//shell:sh_library.bzl", "sh_library")
load("@rules_shell//shell:sh_test.bzl", "sh_test")
load("//bazel:cc.bzl", "dc_test")

dc_test(
    name = "function_name_test",
    srcs = ["function_name_test.c"],
    target_compatible_with = REQUIRED,
    deps = ["//src/command/stack"],
)

sh_library(
    name = "fences",
    testonly = True,
    srcs = ["fences.sh"],
    data = [
        "fences.cpp",
        "//src/cli:devcheck",
        "//tests/command/ci:project",
    ],
    target_compatible_with = REQUIRED,
    visibility = ["//tests/command:__subpackages__"],
    deps = ["//tests/harness"],
)

sh_test(
    name = "names_test",
    srcs = ["names_test.sh"],
    deps = [":fences"],
)
