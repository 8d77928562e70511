load("@rules_shell//shell:sh_library.bzl", "sh_library")
load("@rules_shell//shell:sh_test.bzl", "sh_test")
load("//bazel:cc.bzl", "dc_binary")

dc_binary(
    name = "libnvidia-ml.so.1",
    testonly = True,
    srcs = ["listed_nvml.c"],
    copts = ["-Wno-missing-prototypes"],
    linkopts = ["-pthread"],
    linkshared = True,
    visibility = ["//bench/ps:__pkg__"],
)

sh_library(
    name = "running",
    testonly = True,
    srcs = ["running.sh"],
    visibility = ["//tests:__subpackages__"],
)

[sh_test(
    name = vendor + "_test",
    size = "small",
    srcs = ["ps_test.sh"],
    args = [vendor],
    data = [
        ":libnvidia-ml.so.1",
        "//gpu_tests/sim:%s_app" % vendor,
        "//src/cli:devcheck",
        "//src/sim:" + vendor,
    ],
    deps = [
        ":running",
        "//gpu_tests/sim:shell",
        "//tests/harness",
    ],
) for vendor in [
    "cuda",
    "hip",
]]
