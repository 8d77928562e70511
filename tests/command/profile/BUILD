load("@rules_shell//shell:sh_test.bzl", "sh_test")
load("//bazel:cc.bzl", "dc_test")

dc_test(
    name = "merge_test",
    srcs = ["merge_test.c"],
    deps = ["//src/command/profile"],
)

sh_test(
    name = "run_test",
    size = "small",
    srcs = ["run_test.sh"],
    data = [
        "//gpu_tests/sim:cuda_app",
        "//src/cli:devcheck",
        "//tests/inprocess/sampler:host",
        "//tests/inprocess/sampler:libcuda.so",
        "//tests/inprocess/sampler:librecorder.so",
    ],
    deps = [
        "//gpu_tests/sim:shell",
        "//tests/harness",
    ],
)
