load("@devcheck_elfutils//:found.bzl", "REQUIRED")
load("@rules_cc//cc:defs.bzl", "cc_binary")
load("@rules_shell//shell:sh_test.bzl", "sh_test")
load("//bazel:cc.bzl", "dc_test")
load("//bazel:checked.bzl", "devcheck_test")

dc_test(
    name = "output_test",
    srcs = ["output_test.c"],
    deps = ["//src/base/text"],
)

dc_test(
    name = "waits_for_test",
    srcs = ["waits_for_test.c"],
    deps = ["//examples/default-stream:waits_for"],
)

filegroup(
    name = "project",
    srcs = glob(["project/**"]),
    visibility = ["//tests/command:__subpackages__"],
)

sh_test(
    name = "formats_test",
    size = "small",
    srcs = ["formats_test.sh"],
    deps = ["//tests/command/stack:fences"],
)

[sh_test(
    name = name,
    srcs = [name + ".sh"],
    data = [
        "project.sh",
        ":project",
        "//packaging:development",
        "//packaging:runtime",
    ],
    target_compatible_with = REQUIRED,
    deps = ["//tests/harness"],
) for name in [
    "baseline_test",
    "cmake_function_test",
]]

cc_binary(
    name = "solver_test",
    testonly = True,
    srcs = glob([
        "project/**/*.cpp",
        "project/**/*.hpp",
    ]),
    includes = ["project/stand_in"],
    linkopts = ["-ldl"],
)

# It passes only if the suppressions are read, and the checker saw the region.
devcheck_test(
    name = "macro_suppresses_test",
    size = "small",
    args = ["7"],
    options = [
        "--forbid-default-instance=lib*",
        "--require=default-instance",
    ],
    suppressions = ["solver.supp"],
    target_compatible_with = REQUIRED,
    test = ":solver_test",
)

devcheck_test(
    name = "macro_without_kokkos_test",
    size = "small",
    test = ":waits_for_test",
)

# The macro's script, where the test must fail.
sh_test(
    name = "macro_fails_test",
    size = "small",
    srcs = ["macro_fails_test.sh"],
    data = [
        ":solver_test",
        "//src/cli:devcheck",
        "//src/command/ci:checked_test.sh",
    ],
    deps = ["//tests/harness"],
)
