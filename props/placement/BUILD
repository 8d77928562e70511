load("//bazel:cc.bzl", "dc_test")
load("//bazel:property.bzl", "dc_properties")

dc_properties(
    name = "properties",
    srcs = ["parsers_prop.c"],
    deps = [
        "//ref",
        "//src/placement",
        "//src/placement:environment",
        "@devcheck_hwloc",
    ],
)

dc_test(
    name = "judge_test",
    srcs = ["judge_test.c"],
    deps = [
        "//props/assign:launch",
        "//src/placement",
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
    deps = ["//props/harness"],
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
    "sites",
]]

[sh_test(
    name = vendor + "_driver_test",
    size = "small",
    srcs = ["driver_test.sh"],
    args = [vendor],
    data = [
        "//gpu_tests/sim:" + vendor,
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
