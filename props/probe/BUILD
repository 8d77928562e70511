load("//bazel:cc.bzl", "dc_test")

sh_test(
    name = "probe_test",
    size = "small",
    srcs = ["probe_test.sh"],
    data = [
        "//gpu_tests/sim:cuda",
        "//src/cli:devcheck",
    ],
    deps = [
        "//gpu_tests/sim:shell",
        "//props/harness",
    ],
)

dc_test(
    name = "context_test",
    srcs = ["context_test.c"],
    data = ["//gpu_tests/sim:cuda"],
    env = {
        "DEVCHECK_SIM_GPUS": "2",
        "LD_LIBRARY_PATH": "gpu_tests/sim/cuda",
    },
    deps = [
        "//src/probe",
        "//src/witness:gpus",
    ],
)
