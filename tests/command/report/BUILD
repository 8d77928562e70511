load("@rules_shell//shell:sh_test.bzl", "sh_test")

sh_test(
    name = "report_test",
    size = "small",
    srcs = ["report_test.sh"],
    data = [
        "//bench/report:generate",
        "//src/cli:devcheck",
        "//tests/frozen:fixtures",
    ],
    deps = ["//tests/harness"],
)

sh_test(
    name = "jobs_test",
    size = "small",
    srcs = ["jobs_test.sh"],
    data = [
        "//gpu_tests/sim:cuda_app",
        "//packaging:runtime",
        "//src/sim:cuda",
        "//tests/inprocess/runtime:plain_cuda",
    ],
    deps = [
        "//gpu_tests/sim:shell",
        "//tests/harness",
    ],
)
