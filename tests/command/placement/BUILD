load("@rules_shell//shell:sh_library.bzl", "sh_library")
load("@rules_shell//shell:sh_test.bzl", "sh_test")
load("//bazel:cc.bzl", "dc_test")

dc_test(
    name = "explain_test",
    srcs = ["explain_test.c"],
    deps = [
        "//ref",
        "//src/command/placement",
    ],
)

sh_library(
    name = "shell",
    testonly = True,
    srcs = ["placement.sh"],
    data = [
        "topology.awk",
        "//src/cli:devcheck",
    ],
    deps = ["//tests/harness"],
)

[sh_test(
    name = subject + "_test",
    size = "small",
    srcs = [subject + "_test.sh"],
    deps = [":shell"],
) for subject in [
    "assign",
    "bind",
    "field",
    "topology",
]]

[sh_test(
    name = vendor + "_driver_test",
    size = "small",
    srcs = ["driver_test.sh"],
    args = [vendor],
    data = [
        "//src/sim:" + vendor,
        "//gpu_tests/sim:%s_app" % vendor,
    ],
    deps = [
        ":shell",
        "//gpu_tests/sim:shell",
    ],
) for vendor in [
    "cuda",
    "hip",
]]

exports_files(["topology.awk"])
