load("@rules_shell//shell:sh_test.bzl", "sh_test")
load("//bazel:cc.bzl", "dc_test")

sh_test(
    name = "probe_test",
    size = "small",
    srcs = ["probe_test.sh"],
    data = [
        "//src/cli:devcheck",
        "//src/sim:cuda",
    ],
    deps = [
        "//gpu_tests/sim:shell",
        "//tests/harness",
    ],
)

dc_test(
    name = "context_test",
    srcs = ["context_test.c"],
    data = ["//src/sim:cuda"],
    env = {
        "DEVCHECK_SIM_GPUS": "2",
        "LD_LIBRARY_PATH": "src/sim/cuda",
    },
    deps = [
        "//src/command/probe",
        "//src/inprocess/runtime:gpus",
    ],
)
