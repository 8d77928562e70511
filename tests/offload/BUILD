load("@devcheck_offload//:found.bzl", "COMPILERS")
load("@rules_shell//shell:sh_test.bzl", "sh_test")
load("//bazel:cc.bzl", "dc_binary")
load("//bazel/detect:found.bzl", "required")

dc_binary(
    name = "libusers_tool.so",
    testonly = True,
    srcs = ["users_tool.c"],
    linkshared = True,
)

# `./dev offload` installs the runtimes, and runs these.
[sh_test(
    name = runtime + "_test",
    srcs = [runtime + "_test.sh"],
    data = [
        "offload.sh",
        ":libusers_tool.so",
        "//packaging:gpu_tests",
        "//packaging:runtime",
    ],
    tags = ["manual"],
    target_compatible_with = required(runtime in COMPILERS),
    deps = ["//tests/harness"],
) for runtime in [
    "openmp",
    "sycl",
]]
